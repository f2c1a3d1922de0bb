import { startClaimsApp } from '../examples/claims/app.mjs';
import { EVIDENCE, PAYOUT, steppedClaims, withAppKeys } from '../tests/support/apps';
import { expectAccessible } from './support/axe';
import { expect, test } from './support/fixtures';

test('a person sees an app, edits its payout, and then sees what the app did', async ({ page, tenant }) => {
  const { publisher, adjuster } = await withAppKeys(tenant);
  await page.goto('/apps');
  await expect(page.getByText('No app has published a frame')).toBeVisible();

  const app = await startClaimsApp({ url: tenant.url, token: publisher.token });
  try {
    await adjuster.post('/actions/request?app=claims&wait=30', EVIDENCE);
    await adjuster.post('/actions/request?app=claims', PAYOUT);
    await expect(page.getByRole('img', { name: /Claim CLM-1042.*in_review/ })).toBeVisible();
    await expect(page.getByText('Connected', { exact: true })).toBeVisible();
    await expectAccessible(page);

    await page.getByRole('link', { name: 'approve-payout' }).click();
    const before = page.getByRole('figure', { name: 'Frame before' });
    await expect(before.locator('[data-target="approve-payout"]')).toBeVisible();
    await expect(page.getByText('Claims finance')).toBeVisible();
    await expect(page.getByRole('region', { name: 'Preconditions' })).toContainText('Unchecked');
    expect(app.desk.payouts).toEqual([]);

    await page.getByRole('button', { name: /^Edit/ }).click();
    await page.getByRole('textbox', { name: 'Input' }).fill('{"amount": 3900}');
    await page.getByRole('button', { name: /^Approve edit/ }).click();
    await expect(page.getByRole('figure', { name: 'Frame after' })).toContainText('€3900');
    await expect(page.getByRole('region', { name: 'Postconditions' }).getByText('Passed')).toHaveCount(2);
    await expect(page.getByRole('region', { name: 'State' })).toContainText('claim.paid');
    expect(app.desk.payouts).toMatchObject([{ amount: 3900 }]);
    await expectAccessible(page);
  } finally {
    await app.close();
  }
});

test('after an app restarts, its hold says that the frame has moved on, and its replay is still there', async ({
  page,
  tenant,
}) => {
  const app = await steppedClaims(tenant);
  const { requestId } = await app.ask(PAYOUT);
  await page.goto(`/requests/${requestId}`);
  await expect(page.getByRole('figure', { name: 'Frame before' })).toBeVisible();
  const screen = structuredClone(app.desk.screen());
  screen.state.claim.amount = 100;
  await app.publish({ ...screen, sessionId: 'restarted' });
  await expect(page.getByText('The app has moved on')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Preconditions now' })).toContainText('Failed');

  await page.goto('/apps');
  const link = page.getByRole('link', { name: 'Download replay' });
  await expect(link).toHaveAttribute('href', /sessionId=/);
  expect((await tenant.admin.get(await link.getAttribute('href'))).replay.actions).toMatchObject([
    { requestId },
  ]);
});

import { expectAccessible } from './support/axe';
import { bash, expect, RISKY, test } from './support/fixtures';

const refund = (amount) => ({ kind: 'tool_call', tool: 'refund', input: { customer: 'ada', amount } });

async function publish(page) {
  await page.getByRole('dialog').getByRole('button', { name: 'Publish', exact: true }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('a limit is one step that lets the smaller ones through, and a route gives it a quorum', async ({
  page,
  tenant,
}) => {
  const { version } = await tenant.admin.get('/v1/policy');
  await tenant.admin.put('/v1/policy', {
    version,
    document: { preset: 'balanced' },
    source: '# Ours\npreset: balanced\n',
  });
  for (const amount of [20, 30, 900]) await tenant.submit(refund(amount));
  await page.goto('/policy');
  await page.getByRole('button', { name: 'New rule' }).click();
  await page.getByLabel('Tool', { exact: true }).fill('refund');
  await expect(page.getByText('Matches 3 of 3 recent calls')).toBeVisible();
  await page.getByLabel('Applies').selectOption('over');
  await expect(page.getByLabel('Field', { exact: true })).toHaveValue('amount');
  await page.getByLabel('Limit', { exact: true }).fill('500');
  await expect(page.getByText(/^Matches/)).toHaveText([/1 of 3/, /2 of 3/]);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Back-test and review' }).click();
  await publish(page);

  await page.getByRole('button', { name: 'New route' }).click();
  await page.getByLabel('Held by the rule').selectOption('refund-over-500');
  await page.getByLabel('Approvals needed').fill('2');
  await page.getByRole('dialog').getByRole('button', { name: 'Review' }).click();
  await publish(page);
  expect((await tenant.admin.get('/v1/policy')).source).toContain('# Ours');
  expect((await tenant.submit(refund(500))).status).toBe('allowed');
  expect(await tenant.submit(refund(501))).toMatchObject({ status: 'held', routing: { quorum: 2 } });
});

test('a request becomes a rule', async ({ page, tenant }) => {
  await page.goto(`/requests/${(await tenant.submit(bash('make docs'))).id}`);
  await page.getByRole('link', { name: 'Always ask about this' }).click();
  await page.getByRole('button', { name: 'Back-test and review' }).click();
  await publish(page);
  expect((await tenant.submit(bash('make docs'))).status).toBe('held');
});

test('a grant is made while approving, listed and revoked', async ({ page, tenant }) => {
  const again = async (session_id) => (await tenant.submit(bash(RISKY, { session_id }))).status;
  await page.goto(`/requests/${(await tenant.submit(bash(RISKY))).id}`);
  await page.getByRole('button', { name: 'Grant for a while' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Approve and grant' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await again('second')).toBe('allowed');

  await page.goto('/policy?tab=grants');
  await expect(page.getByText('Used 1')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText('Revoked', { exact: true })).toBeVisible();
  expect(await again('third')).toBe('held');
});

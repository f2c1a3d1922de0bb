import { text } from 'node:stream/consumers';
import { startClaimsApp } from '../examples/claims/app.mjs';
import { EVIDENCE, PAYOUT, withAppKeys } from '../tests/support/apps';
import { mcpClient, overHttp } from '../tests/support/mcp';
import { expectAccessible } from './support/axe';
import { bash, expect, RISKY, test } from './support/fixtures';

test('an MCP client requests a payout, a person approves, the app runs it once, and the replay shows both frames', async ({
  page,
  tenant,
}) => {
  const { publisher } = await withAppKeys(tenant);
  const app = await startClaimsApp({ url: tenant.url, token: publisher.token });
  const { client, call, names } = await mcpClient(overHttp(tenant.agent));
  try {
    expect(await names()).not.toContain('approve_action');
    await expect
      .poll(async () => (await call('list_actions')).actions.map(({ id }) => id))
      .toContain('approve-payout');
    expect((await call('request_action', EVIDENCE)).status).toBe('completed');

    const { frame } = await call('inspect_frame');
    let reply = await call('request_action', { ...PAYOUT, frameId: frame.id, wait_seconds: 0.2 });
    expect(reply).toMatchObject({ status: 'pending', result: { status: 'awaiting_approval' } });
    const settled = (async () => {
      while (reply.status === 'pending') reply = await call('wait', { request_id: reply.request_id });
    })();
    await page.goto(`/requests/${reply.request_id}`);
    await expect(page.getByRole('figure', { name: 'Frame before' })).toBeVisible();
    expect(app.desk.payouts).toEqual([]);
    await page.getByRole('button', { name: /^Approve/ }).click();

    await settled;
    expect(reply.status).toBe('completed');
    expect(reply.result.postconditions).toContainEqual(
      expect.objectContaining({ condition: 'claim.status === "approved"', result: 'passed' }),
    );

    await page.getByRole('link', { name: 'Replay the trace' }).click();
    await expect(page.getByText('Ledger verified')).toBeVisible();
    await expect(page.getByRole('navigation', { name: 'Steps' })).toContainText(
      /proposed it.*Policy: ask a person.*Held.*approved.*claimed it.*Succeeded.*postconditions verified/,
    );
    const before = page.getByRole('figure', { name: 'Frame before' });
    await expect(before.locator('[data-target="approve-payout"]')).toBeVisible();
    await expect(page.getByRole('figure', { name: 'Frame after' })).toContainText('approved');
    await expect(page.getByRole('region', { name: 'State' })).toContainText('claim.paid');
    await expect(page.getByRole('region', { name: 'Postconditions' }).getByText('Passed')).toHaveCount(2);
    await expectAccessible(page);
    expect(app.desk.payouts).toMatchObject([{ amount: 4200 }]);
  } finally {
    await client.close();
    await app.close();
  }
});

test('a person finds a session, exports it, and steps through one of its requests', async ({
  page,
  tenant,
}) => {
  await tenant.submit(bash('ls', { session_id: 'morning' }));
  const held = await tenant.submit(bash(RISKY, { session_id: '<b>evening</b>' }));
  await tenant.setPolicy({ rules: [{ id: 'frozen', command: 'git push *', decision: 'BLOCK' }] });

  await page.goto('/history');
  await page.getByRole('radio', { name: 'Sessions' }).click();
  await expect(page.getByRole('link', { name: /morning/ })).toBeVisible();
  await page.getByLabel('Status').selectOption('held');
  await expect(page.getByRole('link', { name: /morning/ })).toHaveCount(0);
  await expectAccessible(page);

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Export as CSV' }).click();
  const lines = (await text(await (await download).createReadStream())).trim().split('\r\n');
  expect(lines.slice(1)).toEqual([expect.stringContaining(RISKY)]);

  await page.getByRole('link', { name: '<b>evening</b>' }).click();
  await page.locator('[data-request]').getByRole('link').click();
  await page.getByRole('link', { name: 'Replay the trace' }).click();
  const current = page.locator('[aria-current=step]');
  await expect(current).toContainText('agent proposed it');
  await expect(page.getByRole('group', { name: 'Then' })).toContainText('Ask a person');
  await expect(page.getByRole('group', { name: 'Today' })).toContainText('frozen');
  await page.keyboard.press('j');
  await expect(page).toHaveURL(/step=findings$/);
  await expect(page.getByRole('region', { name: /fired/ }).locator('mark').first()).toBeVisible();

  await tenant.deny(held, { reason: 'Not on main' });
  await page.getByRole('link', { name: /operator denied/ }).click();
  await page.reload();
  await expect(current).toContainText('operator denied');
  await expect(page.getByRole('region', { name: 'operator denied' })).toContainText('Not on main');
  await page.setViewportSize({ width: 390, height: 844 });
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
});

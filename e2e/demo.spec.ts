import { doorward } from '../tests/support/server';
import { expectAccessibleAtBothWidths } from './support/axe';
import { ADMIN, enterTenant, expect, tenantOf, test } from './support/fixtures';

const SHOWN = {
  '/queue': /force/,
  '/check-in': /coding-agent/,
  '/history': /support-agent/,
  '/history?view=sessions': /checkout-day-14/,
  '/agents': /assistant/,
  '/apps': /Refund order/,
  '/runtimes': /Read-only workspace/,
  '/chat': /Is the checkout ready to release/,
  '/identity': /procrastinator/,
  '/memory': /time_zone/,
  '/policy': /refund/,
  '/oversight': /Approvals by person/,
  '/labels': /npm publish/,
  '/calibration': /Brier/,
};

test('the demo is marked, and leaves no page empty', async ({ page, context, server }) => {
  test.setTimeout(300_000);
  const demo = (...args) => doorward(['demo', '--url', server.url, '--token', ADMIN.token, ...args]);
  const [, token] = /admin key: (\S+)/.exec((await demo()).stdout);
  await enterTenant(context, await tenantOf(server.url, token));
  for (const [path, text] of Object.entries(SHOWN)) {
    await page.goto(path);
    await expect(page.getByRole('main'), path).toContainText(text);
    await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
    await expect(page.locator('[data-empty]'), path).toHaveCount(0);
  }
  await expect(page.getByText(/made.up/i)).toBeVisible();
  await page.goto('/chat');
  await expect(page.locator('ins').first()).toBeVisible();
  await expectAccessibleAtBothWidths(page);
  expect((await demo('--remove')).stdout).toContain('Removed');
});

import { expectAccessibleAtBothWidths } from './support/axe';
import { bash, enterTenant, expect, newMember, RISKY, test } from './support/fixtures';

const rows = (page) => page.getByRole('main').locator('[data-request]');
const action = (page) => page.getByRole('article').locator('pre');
const entries = (page) => page.getByRole('navigation', { name: 'Main' }).getByRole('link');

test('the navigation has eight entries, fewer for lesser roles, and old addresses lead on', async ({
  page,
  tenant,
}) => {
  await page.goto('/traces?status=held&from=2026-01-02');
  await expect(page).toHaveURL(/\/history\?status=held&since=2026-01-0[12]T/);
  await expect(entries(page)).toHaveCount(8);
  await page.goto('/runs');
  await expect(page).toHaveURL('/history?kind=run');
  await page.goto('/runs?view=sessions');
  await expect(page).toHaveURL('/history?view=sessions');

  await enterTenant(page.context(), tenant, await newMember(tenant, 'viewer'));
  await page.goto('/calibration');
  await expect(entries(page)).toHaveCount(7);
  await expect(page.getByRole('navigation', { name: 'Pages' }).getByRole('link')).toHaveText([
    'Oversight',
    'Calibration',
  ]);

  await tenant.submit(bash('ls', { session_id: 'of-a-colleague' }));
  await enterTenant(page.context(), tenant, await newMember(tenant, 'member'));
  await page.goto('/history?view=sessions');
  await expect(entries(page)).toHaveText(['Queue', 'History', 'Agents', 'Settings']);
  await expect(page.getByText('No sessions yet')).toBeVisible();
  await expectAccessibleAtBothWidths(page);
});

test('a search is followed by key past its first page and after a decision, and Esc returns to the place', async ({
  page,
  tenant,
}) => {
  const hold = (n) => tenant.submit(bash(`echo ${n}`, { ask: true, goal: 'Migrate the invoices' }));
  for (let n = 52; n > 0; n--) await hold(n);
  await tenant.submit(bash('ls'));
  await page.goto('/history?status=held');
  await expect(rows(page)).toHaveCount(50);
  await page.getByRole('searchbox').fill('invoices');
  await expect(page).toHaveURL(/q=invoices/);
  await page.getByLabel('Time').selectOption('Last hour');
  await expect(page).toHaveURL(/since=\d{4}-/);
  const address = page.url();

  await page.setViewportSize({ width: 390, height: 844 });
  await expect(page.getByRole('group', { name: 'In force' })).toContainText(/Status: Held.*Since: /);
  await page.getByRole('button', { name: 'Filters' }).click();
  await expectAccessibleAtBothWidths(page);

  await rows(page).filter({ hasText: 'echo 50' }).getByRole('link').click();
  await expect(action(page)).toHaveText('echo 50');
  await expect(page.getByRole('complementary', { name: 'History' })).toContainText('echo 52');
  await page.getByRole('button', { name: 'Deny', exact: true }).click();
  await expect(page.getByRole('link', { name: 'Next request' })).toBeVisible();
  await page.keyboard.press('j');
  await expect(action(page)).toHaveText('echo 51');
  await page.keyboard.press('k');
  await expect(action(page)).toHaveText('echo 49');
  await page.keyboard.press('Escape');
  await expect(page).toHaveURL(address);
  const link = rows(page).filter({ hasText: 'echo 49' }).getByRole('link');
  await expect(link).toBeFocused();
  await expect(link).toBeInViewport();
});

test("a session reads as a story, and is judged under today's policy", async ({ page, tenant }) => {
  const step = (command, goal) => tenant.submit(bash(command, { session_id: 'story', goal }));
  for (const command of ['ls', 'pwd', 'git status', 'git log', 'cat a.js'])
    await step(command, 'Fix the cart');
  const copy = await step('cp a.js cart.js', 'Fix the cart');
  const files = {
    checkpoint: '3fa9c1d2',
    changed: 1,
    deleted: 0,
    created: 0,
    destroyed: 0,
    unsaved: 0,
    paths: ['cart.js'],
  };
  await tenant.agent.post(`/v1/requests/${copy.id}/outcome`, { ok: true, files });
  await tenant.deny(await step(RISKY, 'Now ship it'), { reason: 'Not on main' });
  await tenant.setPolicy({ rules: [{ id: 'no-cat', command: 'cat *', decision: 'BLOCK' }] });

  await page.goto('/history?view=sessions');
  await page
    .getByRole('link', { name: /story$/ })
    .and(page.locator('.row-link'))
    .click();
  const story = page.getByRole('list', { name: /^Story/ }).getByRole('listitem');
  await expect(story).toHaveText([
    /Fix the cart/,
    '5 harmless calls, steps 1 to 5',
    /^6.*1 file changed: cart.js · Checkpoint 3fa9c1d2/,
    /Now ship it/,
    /^7.*operator denied it: Not on main/,
  ]);
  await page.getByRole('button', { name: /^Judge it all/ }).click();
  await expect(page.getByText('would decide 1 of 7 steps differently')).toBeVisible();
  await expect(story.nth(2)).toHaveText(/^5.*Then: Allow. Today: Block/);
  await expectAccessibleAtBothWidths(page);

  for (const key of ['j', 'Enter', 'j', 'Enter']) await page.keyboard.press(key);
  await expect(action(page)).toHaveText('ls');
  await expect(page.getByRole('complementary', { name: 'Session' })).toContainText('pwd');
  await page.keyboard.press('j');
  await expect(action(page)).toHaveText('pwd');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('link', { name: 'pwd' })).toBeFocused();
});

test('a decided write says why its content is gone', async ({ page, tenant }) => {
  const input = { file_path: '/home/dev/project/a.js', content: 'let secretSauce;' };
  const held = await tenant.submit({ kind: 'tool_call', tool: 'Write', input, ask: true });
  await page.goto(held.url);
  await expect(page.getByRole('article')).toContainText('secretSauce');
  await expect(page.getByText('content is not kept')).toBeHidden();
  await tenant.deny(held);
  await expect(page.getByText('content is not kept')).toBeVisible();
  await expectAccessibleAtBothWidths(page);
});

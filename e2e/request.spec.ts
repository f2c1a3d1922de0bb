import { bash, enterTenant, expect, newMember, RISKY, test } from './support/fixtures';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const bar = (page) => page.getByRole('region', { name: 'Decision' });

async function open(page, tenant, proposal = bash(RISKY)) {
  const request = await tenant.submit(proposal);
  await page.goto(request.url);
  await expect(button(page, 'Approve')).toBeEnabled();
  const path = `/v1/requests/${request.id}`;
  return { request, path, now: () => tenant.admin.get(path) };
}

test('points at the risk, then follows an approval to its outcome', async ({ page, tenant }) => {
  const proposal = bash(`npm test && ${RISKY}`, { goal: 'Ship the fix' });
  const { request, path } = await open(page, tenant, proposal);
  const article = page.getByRole('article');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(request.sentence.replaceAll('`', ''));
  await expect(article.locator('pre')).toHaveText(`npm test && ${RISKY}`);
  await expect(article.locator('pre mark')).toContainText('--force');
  await expect(page.getByRole('region', { name: 'Who asked' })).toContainText(/not verified.*Ship the fix/);

  await tenant.agent.post(`${path}/losses`, {
    losses: [{ sentence: '1 commit would go', items: ['9f2c1ab Fix tax'] }],
  });
  await expect(page.getByRole('region', { name: 'What would be lost' })).toContainText('9f2c1ab Fix tax');

  await button(page, 'Approve').click();
  await expect(bar(page)).toContainText(/Approved by .*Not received yet/);
  await tenant.agent.get(path);
  await expect(bar(page)).toContainText('Received by the agent');
  await tenant.agent.post(`${path}/redeem`, { proposal });
  await tenant.agent.post(`${path}/outcome`, { ok: false, exit_code: 3 });
  await expect(bar(page)).toContainText('Failed, exit 3');
});

test('a denial carries its reason to the agent, and can be lifted', async ({ page, tenant }) => {
  const { request, path } = await open(page, tenant);
  await page.getByLabel('Reason').fill('Use a branch');
  await button(page, 'Deny').click();
  expect(await tenant.agent.get(`${path}?wait=30`)).toMatchObject({
    status: 'denied',
    reason: 'Use a branch',
  });

  await button(page, 'Lift denial').click();
  await button(page.getByRole('dialog'), 'Lift denial').click();
  await expect(page.getByText('The denial was lifted')).toBeVisible();
  const again = await tenant.submit(bash(RISKY));
  expect([again.status, again.id === request.id]).toEqual(['held', false]);
});

test('an edit is shown as a diff, refused if blocked, and else is what the agent gets', async ({
  page,
  tenant,
}) => {
  const { now } = await open(page, tenant);
  await button(page, 'Edit').click();
  await page.getByLabel('Command').fill('rm -rf /');
  await button(page, 'Approve edit').click();
  await expect(bar(page).getByRole('alert')).toContainText('The edit is blocked');

  await page.getByLabel('Command').fill('git push --force origin topic');
  await expect(page.locator('del')).toHaveText('main');
  await expect(page.locator('ins')).toHaveText('topic');
  await button(page, 'Approve edit').click();
  await expect(bar(page)).toContainText('Edited and approved by');
  await expect(page.locator('ins')).toHaveText('topic');
  expect((await now()).proposal.input.command).toBe('git push --force origin topic');
});

test('an edit that is not valid cannot be approved', async ({ page, tenant }) => {
  const { now } = await open(page, tenant, {
    kind: 'tool_call',
    tool: 'refund',
    input: { amount: 900 },
    ask: true,
  });
  await button(page, 'Edit').click();
  await page.getByLabel('Amount').fill('9,0');
  await expect(button(page, 'Approve')).toBeDisabled();
  await page.getByLabel('Amount').fill('90');
  await button(page, 'Approve edit').click();
  await expect.poll(async () => (await now()).proposal.input).toEqual({ amount: 90 });
});

test('no single key decides, and the chord confirms only what was started', async ({ page, tenant }) => {
  const { now } = await open(page, tenant);
  for (const key of ['Control+Enter', 'Enter', 'a', 'Enter', 'Escape', 'Control+Enter', 'r']) {
    await page.keyboard.press(key);
  }
  await page.keyboard.type('a rare case');
  await page.keyboard.press('Control+Enter');
  await expect(bar(page)).toContainText('Denied by');
  expect((await now()).votes).toMatchObject([{ verdict: 'deny', reason: 'a rare case' }]);
});

test('an arrival moves nothing, and a colleague who decides first is named', async ({ page, tenant }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  const { request } = await open(page, tenant);
  const place = await button(page, 'Approve').boundingBox();
  await tenant.submit(bash('echo later', { ask: true }));
  await expect(page.getByRole('complementary')).toContainText('echo later');
  expect(await button(page, 'Approve').boundingBox()).toEqual(place);
  await expect(page.getByRole('article').locator('pre')).toHaveText(RISKY);

  await tenant.deny(request);
  await expect(bar(page)).toContainText('Denied by operator');
  await page.getByRole('link', { name: 'Next request' }).click();
  await expect(page.getByRole('article').locator('pre')).toHaveText('echo later');
});

test('a viewer follows a two-person decision, and is offered no part in it', async ({
  page,
  context,
  tenant,
}) => {
  await tenant.setPolicy({ routing: { routes: [{ id: 'two', quorum: 2 }] } });
  const { request } = await open(page, tenant);
  await expect(page.getByText('2 different people must approve')).toBeVisible();
  await button(page, 'Approve').click();
  await expect(bar(page)).toContainText('1 of 2 approvals. You approved');
  await expect(button(page, 'Approve')).toBeDisabled();

  await enterTenant(context, tenant, await newMember(tenant, 'viewer'));
  await page.goto(request.url);
  await expect(page.getByText('So far: admin')).toBeVisible();
  await expect(bar(page)).toContainText('Only operators and admins can decide');
  await expect(bar(page).getByRole('button')).toHaveCount(0);
});

test('a hold can be extended, and one that runs out is not a denial', async ({ page, tenant }) => {
  const rule = (command, hold_seconds) => ({
    id: command,
    command,
    decision: 'HUMAN_APPROVAL',
    hold_seconds,
  });
  await tenant.setPolicy({ rules: [rule('date', 600), rule('whoami', 1)] });
  const brief = await tenant.submit(bash('whoami'));
  await open(page, tenant, bash('date'));
  await expect(bar(page)).toContainText('min left');
  await button(page, 'Extend').click();
  await expect(bar(page)).toContainText(/(h|day) left/);

  await page.goto(brief.url);
  await expect(bar(page)).toContainText('Expired, nobody answered');
});

test("an agent's text stays text, and its tricks are named", async ({ page, tenant }) => {
  const markup = '<img src=x onerror=alert(1)> **bold**';
  await open(
    page,
    tenant,
    bash(`echo '${markup}' p\u0430ypal\u200b${'\n'.repeat(31)}ls`, { ask: true, goal: markup }),
  );
  const article = page.getByRole('article');
  for (const text of [markup, 'Cyrillic \u0430', 'U+200B', '30 blank lines']) {
    await expect(article.locator('pre')).toContainText(text);
  }
  await expect(article.locator('img')).toHaveCount(0);
});

test('a very large action is shown to its end, and can be decided', async ({ page, tenant }) => {
  const input = {
    text: `${'a\u200b '.repeat(20_000)}the-end`,
    ids: Array.from({ length: 20_000 }, (_, id) => id),
  };
  await open(page, tenant, { kind: 'tool_call', tool: 'post', input, ask: true });
  const shown = await page.getByRole('article').textContent();
  expect(shown.split('U+200B').length).toBeGreaterThan(20_000);
  expect([shown.includes('the-end'), shown.includes('19999]')]).toEqual([true, true]);
  await button(page, 'Deny').click();
  await expect(bar(page)).toContainText('Denied by');
});

test('offline, deciding is off, and nothing is sent on coming back', async ({ page, context, tenant }) => {
  const { now } = await open(page, tenant);
  await context.setOffline(true);
  await expect(button(page, 'Approve')).toBeDisabled();
  await expect(button(page, 'Deny')).toBeDisabled();
  await page.keyboard.press('a');
  await page.keyboard.press('Control+Shift+Enter');
  await context.setOffline(false);
  await expect(button(page, 'Approve')).toBeEnabled();
  expect((await now()).status).toBe('held');
});

test('with the Wi-Fi off, a server on this machine can still be told', async ({ page, tenant }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, 'onLine', { value: false }));
  await open(page, tenant);
  await button(page, 'Approve').click();
  await expect(bar(page)).toContainText('Approved by');
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test('a long command wraps whole, clear of two large buttons that sit apart', async ({ page, tenant }) => {
    const command = [
      ...Array.from({ length: 39 }, (_, line) => `echo ${line}-${'x'.repeat(90)}`),
      RISKY,
    ].join('\n');
    await open(page, tenant, bash(command));
    expect(await page.locator('pre').textContent()).toBe(command);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

    await page.locator('pre mark').evaluate((mark) => mark.scrollIntoView({ block: 'center' }));
    const [lastLine, pinned, deny, approve] = await Promise.all(
      [page.locator('pre mark'), bar(page), button(page, 'Deny'), button(page, 'Approve')].map((it) =>
        it.boundingBox(),
      ),
    );
    expect(lastLine.y + lastLine.height).toBeLessThan(pinned.y);
    expect(Math.min(deny.height, approve.height)).toBeGreaterThanOrEqual(44);
    expect(approve.x - (deny.x + deny.width)).toBeGreaterThan(30);
    await button(page, 'Approve').tap();
    await expect(bar(page)).toContainText('Approved by');
  });
});

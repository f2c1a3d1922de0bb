import { startReceiver } from '../tests/support/receivers';
import { startServer } from '../tests/support/server';
import { startSlack } from '../tests/support/slack';
import { expectAccessible } from './support/axe';
import { bash, enterTenant, expect, RISKY, test } from './support/fixtures';

const button = (page, name) => page.getByRole('button', { name, exact: true });

test('Slack is connected and linked from the console, and its button approves', async ({ page, context }) => {
  test.setTimeout(240_000);
  const slack = await startSlack();
  const server = await startServer({ env: { DOORWARD_SLACK_API_URL: slack.url } });
  try {
    const tenant = await server.newTenant('Acme');
    await enterTenant(context, tenant);
    await page.goto(`${tenant.url}/settings/notifications`);
    await button(page, 'Connect Slack').click();
    expect(
      JSON.parse(await page.getByLabel('Manifest', { exact: true }).inputValue()).settings,
    ).toMatchObject({
      socket_mode_enabled: true,
    });
    await page.getByLabel('Bot token').fill(slack.tokens.bot_token);
    await page.getByLabel('App-level token').fill(slack.tokens.app_token);
    await button(page, 'Connect').click();
    await button(page, 'Link Slack').click();
    const command = await page.locator('code', { hasText: '/doorward link' }).textContent();
    await expect.poll(slack.open).toBe(1);
    const user = slack.newUser();
    await slack.type(user, command);
    await expect(page.getByText(`Linked to @${user.toLowerCase()}`)).toBeVisible();
    await expectAccessible(page);

    await button(page, 'Channels').click();
    await page.getByLabel('Any other hold').fill(slack.channel);
    await button(page, 'Save').click();
    await expect(page.getByRole('dialog')).toBeHidden();
    const held = await tenant.submit(bash(RISKY));
    await expect.poll(() => slack.to(slack.channel).length).toBe(1);
    await slack.click(user, slack.messages[0], 'approve');
    expect((await tenant.agent.get(`/v1/requests/${held.id}?wait=30`)).status).toBe('approved');
  } finally {
    await server.stop();
    slack.close();
  }
});

test('the ledger streams to an address that is entered in the console', async ({ page, tenant }) => {
  const receiver = await startReceiver();
  await page.goto(`${tenant.url}/settings/ledger`);
  await button(page, 'Set up').click();
  await page.getByLabel('OTLP/HTTP endpoint').fill(receiver.url);
  await page.getByLabel('Headers').fill('X-Key: a=b');
  await button(page, 'Stream').click();
  await expect.poll(() => receiver.calls[0]?.headers['x-key']).toBe('a=b');
  await button(page, 'Stop').click();
  await button(page, 'Stop streaming').click();
  await expect(button(page, 'Set up')).toBeVisible();
  receiver.close();
});

test('the report covers the chosen days, and prints without the console around it', async ({
  page,
  tenant,
}) => {
  await tenant.approve(await tenant.submit(bash(RISKY)));
  await page.goto('/oversight');
  await expect(page.getByLabel('First day')).not.toHaveValue('');
  await page.getByLabel('First day').fill('2025-01-01');
  await expect(page.getByRole('link', { name: 'Printable report' })).toHaveAttribute('href', /2025-01-01/);
  await page.getByRole('link', { name: 'Printable report' }).click();
  await expect(page.getByText('Acme, 2025-01-01 to')).toBeVisible();
  await expect(page.getByRole('table').filter({ hasText: RISKY })).toContainText('operator');
  await expectAccessible(page);
  await page.emulateMedia({ media: 'print' });
  await expect(page.getByText('Verified', { exact: true })).toBeVisible();
  await expect(page.getByRole('button')).toHaveCount(0);
});

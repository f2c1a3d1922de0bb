import { chromium } from '@playwright/test';
import { Webhook } from 'standardwebhooks';
import { launchOptions } from '../tests/support/chromium';
import { startProvider } from '../tests/support/oidc';
import { startPushService, startReceiver } from '../tests/support/receivers';
import { scratchFolder } from '../tests/support/scratch';
import { doorward, startServer } from '../tests/support/server';
import { expectAccessible } from './support/axe';
import { ADMIN, enterTenant, expect, newMember, RISKY, test } from './support/fixtures';

// Each of these starts a second browser, profile or server.
test.setTimeout(240_000);

const button = (page, name) => page.getByRole('button', { name, exact: true });

/** An open console whose session ends goes to sign-in by itself, which would cut a test's own navigation short. */
const leaveConsole = (page) => page.goto('about:blank');

async function expectAccessibleInBothThemes(page) {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveClass(new RegExp(colorScheme));
    await expectAccessible(page);
  }
}

/** With a profile of its own, since a private window shows no notifications. */
const launchPhone = () =>
  chromium.launchPersistentContext(scratchFolder('profile'), {
    channel: 'chromium',
    ...launchOptions,
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
    permissions: ['notifications'],
  });

/** Hands a decrypted push to the real service worker, taps what it shows, and gives the address that it opens. */
async function tapNotification(phone, message) {
  const devtools = await phone.context().newCDPSession(phone);
  const registered = new Promise((resolve) =>
    devtools.on('ServiceWorker.workerRegistrationUpdated', resolve),
  );
  await devtools.send('ServiceWorker.enable');
  const [{ registrationId }] = (await registered).registrations;
  const [worker] = phone.context().serviceWorkers();
  const shown = () =>
    worker.evaluate(async () => (await registration.getNotifications()).map(({ body }) => body));
  const push = { origin: new URL(phone.url()).origin, registrationId, data: JSON.stringify(message) };
  // Chromium forgets a notification that is asked about while it is being shown, so this may push again.
  await expect(async () => {
    await devtools.send('ServiceWorker.deliverPushMessage', push);
    await expect.poll(shown, { timeout: 2000 }).toEqual([message.body]);
  }).toPass();
  return worker.evaluate(async () => {
    const [notification] = await registration.getNotifications();
    // Only a real tap may open a window.
    return new Promise((resolve) => {
      clients.openWindow = resolve;
      self.dispatchEvent(new NotificationEvent('notificationclick', { notification }));
    });
  });
}

test('a paired phone opens a 40-line command from a push, reads it and approves, and the agent goes on', async ({
  page,
  tenant,
}) => {
  // Not the admin, whose phone would also hear of the holds that other tests left in their tenants.
  const person = await newMember(tenant, 'operator');
  await enterTenant(page.context(), tenant, person);
  await page.goto('/settings/devices');
  await button(page, 'Show QR code').click();
  await expect(page.getByRole('img', { name: 'Pairing code' })).toBeVisible();
  await expectAccessibleInBothThemes(page);
  const link = await page.locator('code', { hasText: '/pair#' }).textContent();

  const [context, service] = [await launchPhone(), await startPushService()];
  try {
    // The one stand-in: the browser's subscription leads to loopback, not to its vendor.
    await context.addInitScript((subscription) => {
      if (window.PushManager) PushManager.prototype.subscribe = async () => ({ toJSON: () => subscription });
    }, service.subscription);
    const [phone] = context.pages();
    await phone.goto(link);
    await expect(phone.getByText(person.email)).toBeVisible();
    await expectAccessibleInBothThemes(phone);
    await button(phone, 'Sign in on this device').tap();
    await expect(phone).toHaveURL(/\/check-in$/);
    await phone.getByRole('switch', { name: 'Push to this device' }).tap();
    await expect(phone.getByRole('switch', { name: 'Push to this device' })).toBeChecked();
    await expect(page.getByText('The device is paired')).toBeVisible();

    const lines = Array.from(
      { length: 39 },
      (_, n) => `echo "step ${n + 1} of a release script that is wider than a phone"`,
    );
    const command = [...lines, RISKY].join('\n');
    const call = {
      hook_event_name: 'PreToolUse',
      session_id: 'phone',
      tool_use_id: 'one',
      tool_name: 'Bash',
      tool_input: { command },
    };
    const cwd = scratchFolder('project');
    const env = { DOORWARD_URL: tenant.url, DOORWARD_TOKEN: tenant.agent.token };
    const hook = doorward(['hook', 'pre'], { cwd, env, input: JSON.stringify({ ...call, cwd }) });

    await expect.poll(() => service.calls.length, { timeout: 60_000 }).toBe(1);
    const [message] = service.messages();
    expect(JSON.stringify(message)).not.toMatch(/--force|release script/);
    await phone.goto(await tapNotification(phone, message));

    const action = phone.getByRole('article').locator('pre');
    await expect(action).toHaveText(command);
    const clipped = await action.evaluate((pre) => [
      pre.scrollWidth > pre.clientWidth,
      pre.scrollHeight > pre.clientHeight,
      document.documentElement.scrollWidth > 390,
    ]);
    expect(clipped).toEqual([false, false, false]);
    const lastLine = action.locator('mark').last();
    await lastLine.evaluate((mark) => mark.scrollIntoView({ block: 'center' }));
    await lastLine.tap({ trial: true });
    await button(phone, 'Approve').tap();
    expect(JSON.parse((await hook).stdout).hookSpecificOutput.permissionDecision).toBe('allow');

    await leaveConsole(phone);
    await page
      .getByRole('listitem')
      .filter({ hasText: 'Paired' })
      .getByRole('button', { name: /Revoke/ })
      .click();
    await button(page, 'Revoke device').click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await phone.goto(`${tenant.url}/queue`);
    await expect(phone).toHaveURL(/sign-in/);
    await phone.goto(link);
    await expect(phone.getByText('This pairing code has been used')).toBeVisible();
  } finally {
    service.close();
    await context.close();
  }
});

test('an admin invites someone, who joins, is given another role, and is removed', async ({
  page,
  browser,
  tenant,
}) => {
  await page.goto('/settings/team');
  await button(page, 'Invite someone').click();
  await page.getByLabel('Email').fill(`ben-${tenant.id}@example.test`);
  await button(page, 'Create link').click();
  const link = await page.locator('code', { hasText: '/invite#' }).textContent();

  const ben = await (await browser.newContext()).newPage();
  await ben.goto(link);
  await ben.getByLabel('Name').fill('Ben');
  await expectAccessibleInBothThemes(ben);
  await ben.getByLabel('Password').fill('a password of his own');
  await button(ben, 'Create account').click();
  await expect(ben).toHaveURL(/queue/);

  await page.reload();
  await expect(page.getByRole('listitem').filter({ hasText: 'Ben' })).toContainText('Cannot be reached');
  await page.getByLabel('Role of Ben').selectOption('viewer');
  await button(page, 'Save the role of Ben').click();
  await button(page, 'Remove Ben').click();
  await ben.goto(`${tenant.url}/settings/account`);
  await expect(ben.getByText('Viewer in Acme')).toBeVisible();
  await leaveConsole(ben);
  await button(page, 'Remove member').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await ben.goto(link);
  await expect(ben.getByText('This invitation has been used')).toBeVisible();
  await ben.goto(`${tenant.url}/queue`);
  await expect(ben).toHaveURL(/sign-in/);
  await ben.context().close();
});

test('a webhook is added, tested and sent again from its log', async ({ page, tenant }) => {
  const receiver = await startReceiver();
  await page.goto(`${tenant.url}/settings/webhooks`);
  await button(page, 'New webhook').click();
  await page.getByLabel('Address').fill(receiver.url);
  await button(page, 'Add webhook').click();
  const secret = await page.locator('code', { hasText: 'whsec_' }).textContent();
  await button(page, 'Done').click();
  await expectAccessibleInBothThemes(page);

  receiver.status = 500;
  await button(page, 'Test').click();
  await expect(page.getByText('The receiver answered 500')).toBeVisible();
  receiver.status = 200;
  await button(page, 'Deliveries').click();
  await button(page, 'Send again').click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toContainText('Delivered');
  const { body, headers } = receiver.calls[1];
  expect(new Webhook(secret).verify(body, headers).type).toBe('webhook.test');
  receiver.close();
});

test('single sign-on leads through the provider to the page that was asked for', async ({ browser }) => {
  const provider = await startProvider();
  const server = await startServer({ env: provider.env });
  provider.register(server.url);
  const page = await browser.newPage();
  try {
    provider.user = { email: 'stranger@example.test', email_verified: true };
    await page.goto(`${server.url}/sign-in`);
    await button(page, 'Sign in with Acme ID').click();
    await expect(page.getByText('That account is not a member here')).toBeVisible();

    provider.user = { email: ADMIN.email, email_verified: true };
    await page.goto(`${server.url}/settings/devices`);
    await button(page, 'Sign in with Acme ID').click();
    await expect(page.getByRole('listitem').filter({ hasText: 'This device' })).toContainText(
      'Single sign-on',
    );
  } finally {
    await page.close();
    provider.close();
    await server.stop();
  }
});

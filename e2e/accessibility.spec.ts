import { faultsOn } from './support/axe';
import { bash, expect, RISKY, test } from './support/fixtures';

const DESKTOP = { width: 1440, height: 900 };
const PHONE = { width: 390, height: 844 };

// With no transitions, colours are never measured halfway between the themes.
test.use({ viewport: DESKTOP, contextOptions: { reducedMotion: 'reduce' } });

/** Light on a desktop, then dark on a phone, where nothing may scroll sideways. */
async function audit(page, name, { dark = PHONE } = {}) {
  await expect(page.locator('h1').first()).toBeAttached();
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  expect.soft(await faultsOn(page), `${name}, light`).toEqual([]);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize(dark);
  await expect(page.locator('html')).toHaveClass(/dark/);
  expect.soft(await faultsOn(page), `${name}, dark`).toEqual([]);
  await expect.soft
    .poll(() => page.evaluate(() => document.documentElement.scrollWidth), name)
    .toBe(dark.width);
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize(DESKTOP);
  await expect(page.locator('html')).toHaveClass(/light/);
}

const linksIn = (page, name) =>
  page
    .getByRole('navigation', { name, exact: true })
    .getByRole('link')
    .evaluateAll((links) => links.map((link) => link.pathname));

async function fill(tenant) {
  const shadowed = await tenant.key(['request'], { name: 'shadowed', mode: 'shadow' });
  await shadowed.post('/v1/requests', bash(RISKY));
  await tenant.submit(bash('ls', { session_id: 'one' }));
  await tenant.submit(bash('rm -rf /'));
  const edited = await tenant.approve(await tenant.submit(bash('git reset --hard')), {
    edit: bash('git stash'),
  });
  const held = await tenant.submit(
    bash(`echo p\u0430y\u200b && ${RISKY}`, { session_id: 'one', goal: 'Ship it' }),
  );
  await tenant.agent.post(`/v1/requests/${held.id}/losses`, {
    losses: [{ sentence: '1 commit', items: ['abc'] }],
  });
  return { shadowed, edited, held };
}

test('axe finds no serious fault on any page in the navigation', async ({ page, tenant }) => {
  test.setTimeout(600_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(`${page.url()}: ${error.message}`));
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) errors.push(`${page.url()}: ${message.text()}`);
  });
  await fill(tenant);
  await page.goto('/queue');
  const paths = new Set(await linksIn(page, 'Main'));
  for (const path of paths) {
    expect.soft((await page.goto(path)).status(), path).toBe(200);
    await audit(page, path);
    for (const tab of await linksIn(page, 'Pages')) paths.add(tab);
  }
  expect(paths.size).toBeGreaterThanOrEqual(20);
  expect(errors).toEqual([]);
});

test('nor on the pages and overlays that it does not list', async ({ page, tenant }) => {
  test.setTimeout(300_000);
  const { shadowed, edited, held } = await fill(tenant);
  const unlisted = [
    '/sign-in',
    '/setup',
    '/pair',
    '/invite',
    '/no-such-page',
    '/welcome',
    `/agents/${shadowed.agentId}`,
    edited.url,
    held.url,
  ];
  for (const path of unlisted) {
    await page.goto(path);
    await audit(page, path);
  }
  for (const key of ['?', 'Control+k']) {
    await page.keyboard.press(key);
    await expect(page.getByRole('dialog')).toBeVisible();
    await audit(page, key, { dark: DESKTOP });
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  }
  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Command').fill('git push');
  await audit(page, 'editing');
});

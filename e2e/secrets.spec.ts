import { caller, expect, LATENCIES, slowDown, test } from './support/fixtures';

const button = (page, name) => page.getByRole('button', { name, exact: true });

/** Clicks twice in one place, tries each careless way out, and gives the secret that must still be there. */
async function clumsily(page, name) {
  const dialog = page.getByRole('dialog');
  await button(dialog, name).dblclick({ delay: 60 });
  const secret = await dialog.locator('code').textContent();
  await page.mouse.click(5, 500);
  await page.keyboard.press('Escape');
  await expect(button(page, 'Done')).toBeEnabled();
  await expect(dialog.locator('code')).toHaveText(secret);
  await button(page, 'Done').click();
  await expect(dialog).toBeHidden();
  return secret;
}

for (const latency of LATENCIES) {
  test.describe(`with ${latency} ms of latency`, () => {
    test('a key is made once, stays until Done, and can be rotated', async ({ page, tenant }) => {
      await page.goto('/settings/keys');
      await button(page, 'New key').dblclick();
      await slowDown(page, latency);
      await page.getByRole('dialog').getByLabel('Name').fill('script');
      const first = await clumsily(page, 'Create key');
      await button(page, 'Rotate script').click();
      const second = await clumsily(page, 'Rotate key');

      const status = async (token) => (await caller(tenant.url, token).send('GET', '/v1/me')).status;
      expect([await status(first), await status(second)]).toEqual([401, 200]);
      const { items } = await tenant.admin.get('/v1/keys');
      expect(items.filter(({ name }) => name === 'script')).toHaveLength(2);
    });

    test('so is the secret of a webhook', async ({ page, tenant }) => {
      await page.goto('/settings/webhooks');
      await button(page, 'New webhook').click();
      await slowDown(page, latency);
      await page.getByLabel('Address').fill(`${tenant.url}/hook`);
      const first = await clumsily(page, 'Add webhook');
      await button(page, 'Rotate secret').click();
      expect(await clumsily(page, 'Rotate secret')).not.toBe(first);
      expect((await tenant.admin.get('/v1/webhooks')).items).toHaveLength(1);
    });

    test("Welcome's key is made once, and outlives a reload", async ({ page, tenant }) => {
      await page.goto('/welcome');
      await slowDown(page, latency);
      await button(page, 'Create key').dblclick();
      const line = page.getByRole('tabpanel').locator('code');
      const before = await line.textContent();
      await page.reload();
      await expect(line).toHaveText(before);
      const { items } = await tenant.admin.get('/v1/keys');
      expect(items.filter(({ name }) => name === 'my-agent')).toHaveLength(1);
    });
  });
}

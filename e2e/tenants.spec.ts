import { bash, enterTenant, expect, LATENCIES, newMember, RISKY, slowDown, test } from './support/fixtures';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const shownTenant = (page) => page.getByTitle('Switch tenant');

for (const latency of LATENCIES) {
  test(`a window stays in its tenant when another switches (${latency} ms)`, async ({
    page,
    context,
    tenant,
    server,
  }) => {
    const other = await server.newTenant(`Initech ${latency}`);
    await page.goto('/agents');
    const second = await context.newPage();
    await second.goto('/queue');
    await shownTenant(second).click();
    await second.getByRole('menuitemradio', { name: `Initech ${latency}` }).click();
    await expect(shownTenant(second)).toContainText('Initech');
    await second.close();

    await slowDown(page, latency);
    await button(page, 'Pause all').click();
    await expect(button(page, 'Resume all')).toBeVisible();
    await page.getByRole('link', { name: 'Settings' }).click();
    await page.getByRole('link', { name: 'Team' }).click();
    await button(page, 'Invite someone').click();
    await page.getByLabel('Email').fill('new@example.test');
    for (const name of ['Create link', 'Done']) await button(page, name).click();
    await page.getByRole('link', { name: 'Ledger' }).click();
    await expect(page.getByRole('link', { name: 'Export' })).toHaveAttribute('href', new RegExp(tenant.id));
    await expect(shownTenant(page)).toContainText('Acme');

    const stateOf = async ({ admin }) => [
      (await admin.get('/v1/me')).tenant.paused,
      (await admin.get('/v1/invitations')).items.length,
    ];
    expect([await stateOf(tenant), await stateOf(other)]).toEqual([
      [true, 1],
      [false, 0],
    ]);
  });
}

test('a link opens in the tenant that it belongs to, for its members only', async ({
  page,
  context,
  tenant,
  server,
}) => {
  const other = await server.newTenant('Globex');
  const { url } = await other.submit(bash(RISKY));
  await page.goto(url);
  await expect(page.locator('pre')).toHaveText(RISKY);
  await expect(shownTenant(page)).toContainText('Globex');
  await page.goto(`/queue?tenant=${tenant.id}`);
  await expect(shownTenant(page)).toContainText('Acme');

  const outsider = await enterTenant(context, tenant, await newMember(tenant, 'admin'));
  await page.goto(`${url}?tenant=${other.id}`);
  await expect(page.getByRole('heading', { name: 'Request not found' })).toBeVisible();
  const named = await outsider.send('PUT', '/v1/pause', { paused: true }, { 'x-doorward-tenant': other.id });
  expect(named.body).toMatchObject({ status: 403, code: 'not_a_member' });
});

test("a policy draft outlives a reload, and is not the next person's", async ({ page, context, tenant }) => {
  const editor = page.getByRole('textbox', { name: /YAML/ });
  await page.goto('/policy?tab=editor');
  await editor.fill('# not published\n');
  await page.reload();
  await expect(editor).toHaveValue('# not published\n');
  await enterTenant(context, tenant, await newMember(tenant, 'admin'));
  await page.reload();
  await expect(editor).not.toHaveValue(/not published/);
});

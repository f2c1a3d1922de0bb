import { randomUUID } from 'node:crypto';
import { test as base } from '@playwright/test';
import { caller, signIn, startServer } from '../../tests/support/server';

export { expect } from '@playwright/test';
export * from '../../tests/support/api';

/** Signs a browser context in, as the admin unless told otherwise, and puts it in this tenant. */
export async function enterTenant(context, tenant, person) {
  const session = await signIn(tenant.url, person);
  await session.put('/v1/me/tenant', { tenant_id: tenant.id });
  const value = /doorward\.session=([^;]+)/.exec(session.cookie)[1];
  await context.addCookies([
    { name: 'doorward.session', value, url: tenant.url, httpOnly: true, sameSite: 'Lax' },
  ]);
  return session;
}

/** A new person who belongs to this tenant alone, where the admin belongs to every test's. */
export async function newMember(tenant, role) {
  const person = { email: `${randomUUID()}@example.test`, password: 'a long test password' };
  const { code } = await tenant.admin.post('/v1/invitations', { email: person.email, role });
  await caller(tenant.url, {}).post('/v1/invitations/accept', {
    code,
    password: person.password,
    name: 'Ben',
  });
  return person;
}

/** Races show differently on a slow network, so their tests run at each of these. */
export const LATENCIES = [0, 400];

const throttles = new WeakMap();

/** Adds this many milliseconds to each of the page's calls, from now on. */
export async function slowDown(page, latency) {
  if (!throttles.has(page)) throttles.set(page, await page.context().newCDPSession(page));
  const conditions = { offline: false, latency, downloadThroughput: -1, uploadThroughput: -1 };
  await throttles.get(page).send('Network.enable');
  await throttles.get(page).send('Network.emulateNetworkConditions', conditions);
}

export const test = base.extend({
  /** One built server for each worker. Loopback stands in for outside services, so it is allowed. */
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await startServer({ env: { DOORWARD_ALLOW_PRIVATE: '127.0.0.1' } });
      await use(server);
      await server.stop();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  baseURL: ({ server }, use) => use(server.url),
  /** A new tenant. Asking for it signs `page` in as its admin. */
  tenant: async ({ server, context }, use) => {
    const tenant = await server.newTenant('Acme');
    await use({ ...tenant, session: await enterTenant(context, tenant) });
  },
});

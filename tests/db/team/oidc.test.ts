import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { resetPassword } from '@/lib/gateway/team/account';
import { app, caller, newTenant, ownerQuery, signIn } from '../../support/app';
import { startProvider } from '../../support/oidc';
import { member, newEmail } from './support';

let provider;
beforeAll(async () => {
  provider = await startProvider();
  provider.register((await app()).url);
});
beforeEach(() => {
  for (const [name, value] of Object.entries(provider.env)) vi.stubEnv(name, value);
});
afterAll(() => provider.close());

/** Follows redirects as a browser does, until one leads to a page of the console. */
async function signInAs(user, { alter = (address) => address } = {}) {
  provider.user = user;
  const { url } = await app();
  const jar = new Map();
  const cookie = () => [...jar].map((pair) => pair.join('=')).join('; ');
  async function visit(address, init) {
    const response = await fetch(address, { ...init, headers: { cookie: cookie() }, redirect: 'manual' });
    for (const line of response.headers.getSetCookie()) jar.set(...line.match(/^([^=]+)=([^;]*)/).slice(1));
    return response;
  }
  const { csrfToken } = await (await visit(`${url}/api/auth/csrf`)).json();
  let at = new URL(`${url}/api/auth/signin/oidc`);
  let init = { method: 'POST', body: new URLSearchParams({ csrfToken, callbackUrl: '/history' }) };
  while (at.origin !== url || at.pathname.startsWith('/api/')) {
    at = alter(new URL((await visit(at, init)).headers.get('location'), at));
    init = undefined;
  }
  const me = await caller(url, { cookie: cookie() }).send('GET', '/v1/me');
  return { page: at.pathname, code: at.searchParams.get('code'), email: me.body.email };
}

test('an invited person joins and signs in through a real OpenID provider', async () => {
  const tenant = await newTenant();
  const { code, email } = await tenant.admin.post('/v1/invitations', { email: newEmail(), role: 'operator' });
  const user = { email: email.toUpperCase(), email_verified: true };
  expect(await signInAs(user)).toEqual({ page: '/sign-in', code: 'no_tenant', email: undefined });
  await caller(tenant.url, {}).post('/v1/invitations/accept', { code });
  expect(await signInAs(user)).toEqual({ page: '/history', code: null, email });
});

test('an address that the provider does not vouch for opens no account', async () => {
  const { email } = await member(await newTenant(), 'admin');
  const refused = { page: '/sign-in', code: 'unverified_email', email: undefined };
  expect(await signInAs({ email })).toEqual(refused);
  vi.stubEnv('DOORWARD_OIDC_TRUST_EMAIL', 'true');
  expect(await signInAs({ email, email_verified: false })).toEqual(refused);
  expect((await signInAs({ email })).email).toBe(email);
});

test('a reply with another state signs nobody in', async () => {
  const { email } = await member(await newTenant(), 'admin');
  function alter(address) {
    if (address.pathname.endsWith('/callback/oidc')) address.searchParams.set('state', 'another');
    return address;
  }
  expect(await signInAs({ email, email_verified: true }, { alter })).toMatchObject({
    page: '/sign-in',
    email: undefined,
  });
});

async function listing(settings) {
  const tenant = await newTenant();
  await member(tenant, 'admin');
  for (const [name, value] of Object.entries({ TENANT: tenant.id, ...settings }))
    vi.stubEnv(`DOORWARD_OIDC_${name}`, value);
  const find = async (email) =>
    (await tenant.admin.get('/v1/members')).items.find((each) => each.email === email);
  return { tenant, find };
}

test('a listed domain gets an account on first sign-in, and one that only ends like it does not', async () => {
  const { find } = await listing({ DOMAINS: 'example.test' });
  const email = newEmail();
  expect((await signInAs({ email: email.replace('@', '@not'), email_verified: true })).code).toBe(
    'no_tenant',
  );
  expect((await signInAs({ email, email_verified: true, name: 'Ada' })).email).toBe(email);
  expect(await find(email)).toMatchObject({ name: 'Ada', role: 'member', groups: [] });
});

test("the provider's groups set the role and groups at each sign-in, and leave an admin's groups alone", async () => {
  const { tenant, find } = await listing({ GROUPS: 'All Engineers=member, SRE=operator, SRE=group:on-call' });
  const email = newEmail();
  const as = (...groups) => signInAs({ email, email_verified: true, groups });
  await as('All Engineers', 'SRE');
  expect(await find(email)).toMatchObject({ role: 'operator', groups: ['on-call'] });
  await tenant.admin.patch(`/v1/members/${(await find(email)).id}`, { groups: ['on-call', 'finance'] });
  await as('All Engineers');
  expect(await find(email)).toMatchObject({ role: 'member', groups: ['finance'] });
  expect((await as('Sales')).code).toBe('no_tenant');
});

test('a trusted provider that sends no address is read by its user name, as Entra needs', async () => {
  await listing({ DOMAINS: 'example.test' });
  const preferred_username = newEmail();
  expect((await signInAs({ preferred_username })).code).toBe('unverified_email');
  vi.stubEnv('DOORWARD_OIDC_TRUST_EMAIL', 'true');
  expect((await signInAs({ preferred_username })).email).toBe(preferred_username);
});

test("with passwords off, only one that was just reset on the server's machine works, for as long as set", async () => {
  vi.stubEnv('DOORWARD_PASSWORDS', 'off');
  vi.stubEnv('DOORWARD_SESSION_HOURS', '8');
  const tenant = await newTenant();
  const person = await resetPassword((await member(tenant, 'admin')).email);
  const [device] = (await (await signIn(tenant.url, person)).get('/v1/me/devices')).items;
  expect((Date.parse(device.expires_at) - Date.now()) / 3_600_000).toBeCloseTo(8, 0);
  await ownerQuery(`update users set password_until = now() - interval '1 minute' where email = $1`, [
    person.email,
  ]);
  expect((await signIn(tenant.url, person)).error).toBe('passwords_off');
});

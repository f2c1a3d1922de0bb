import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { hashPassword } from '@/lib/auth/passwords';
import { addMember, createUser } from '@/lib/gateway/access/members';
import { write } from '@/lib/ledger/writer';
import { bash, caller, newTenant, ownerQuery, RISKY, signIn } from '../../support/app';

const password = 'another long password';
const hash = hashPassword(password);

async function member(tenant, role) {
  const email = `${randomUUID()}@example.test`;
  const passwordHash = await hash;
  await write(tenant.id, async (w) =>
    addMember(w, 'system', await createUser(w, { email, passwordHash }), role),
  );
  return { email, password };
}

test('an operator signs in and decides; a viewer only looks, and connects agents of their own', async () => {
  const tenant = await newTenant();
  const held = await tenant.submit(bash(RISKY));
  const decision = [`/v1/requests/${held.id}/decision`, { verdict: 'approve', digest: held.digest }];

  const viewer = await signIn(tenant.url, await member(tenant, 'viewer'));
  expect((await viewer.send('POST', ...decision)).status).toBe(403);
  expect((await viewer.send('POST', '/v1/keys', { name: 'mine', scopes: ['request'] })).status).toBe(200);
  expect((await viewer.send('POST', '/v1/keys', { name: 'agent', scopes: ['request'] })).body.code).toBe(
    'not_own_agent',
  );
  expect((await viewer.send('POST', '/v1/keys', { name: 'up', scopes: ['approve'] })).status).toBe(403);
  expect((await viewer.get('/v1/keys')).items.map(({ name }) => name)).toEqual(['mine']);

  const person = await member(tenant, 'operator');
  const operator = await signIn(tenant.url, { ...person, email: ` ${person.email.toUpperCase()}` });
  expect((await operator.post(...decision)).votes[0].actor_id).toBe((await operator.get('/v1/me')).actor_id);
});

test('a cookie does nothing for another site, and nothing after signing out', async () => {
  const tenant = await newTenant();
  const session = await signIn(tenant.url, await member(tenant, 'admin'));
  for (const from of [
    { origin: 'https://other.example' },
    { origin: 'null' },
    { origin: 'http://localhost:1' },
    { 'sec-fetch-site': 'same-site' },
  ]) {
    const reply = await caller(tenant.url, { cookie: session.cookie, ...from }).send('PUT', '/v1/pause', {
      paused: true,
    });
    expect(reply.body.code).toBe('cross_site');
  }
  const { csrfToken } = await session.get('/api/auth/csrf');
  await session.send('POST', '/api/auth/signout', { csrfToken });
  expect((await session.send('GET', '/v1/me')).body.code).toBe('signed_out');
});

test('guessing is throttled, also in parallel, and then the right password waits too', async () => {
  const tenant = await newTenant();
  const person = await member(tenant, 'admin');
  const guesses = await Promise.all(
    Array.from({ length: 12 }, (_, n) => signIn(tenant.url, { ...person, password: `guess ${n}` })),
  );
  expect(guesses.filter(({ error }) => error === 'credentials')).toHaveLength(8);
  expect((await signIn(tenant.url, person)).error).toBe('throttled');

  // As when the clock is set back.
  await ownerQuery(`update sign_in_attempts set since = since + interval '3 days'`);
  expect((await signIn(tenant.url, person)).error).toBeNull();
});

test("a stranger's guesses lock out neither another address nor a browser that has signed in before", async () => {
  const tenant = await newTenant();
  const person = await member(tenant, 'admin');
  const [cookie] = /doorward\.browser=[^;]+/.exec((await signIn(tenant.url, person)).cookie);
  const office = { 'x-forwarded-for': '192.0.2.1' };
  await Promise.all(
    Array.from({ length: 8 }, () => signIn(tenant.url, { ...person, password: 'a guess' }, office)),
  );
  expect((await signIn(tenant.url, person, office)).error).toBe('throttled');
  expect((await signIn(tenant.url, person, { ...office, cookie: `${cookie}x` })).error).toBe('throttled');
  expect((await signIn(tenant.url, person, { ...office, cookie })).error).toBeNull();
  expect((await signIn(tenant.url, person, { 'x-forwarded-for': '192.0.2.2' })).error).toBeNull();
});

import { createPublicKey, verify } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { notifyOf } from '@/lib/gateway/notifications/notify';
import { bash, newTenant, ownerQuery, RISKY, runDueWork, tablesContaining } from '../../support/app';
import { startPushService, startReceiver } from '../../support/receivers';
import { allowed, member, risky, settle, vote } from './support';

async function withPhone(tenant, role = 'operator', name = role) {
  const [person, service] = [await member(tenant, role, name), await allowed(startPushService)];
  await person.put('/v1/me/push', service.subscription);
  const titles = () => service.messages().map(({ title }) => title);
  return { ...person, service, titles };
}
const reachOf = async (tenant, { id }) =>
  (await tenant.admin.get('/v1/members')).items.find((each) => each.id === id).push;

test('a hold is pushed encrypted and signed, quotes nothing, and is replaced when someone else decides', async () => {
  const tenant = await newTenant();
  const [ada, ben, viewer] = [
    await withPhone(tenant, 'operator', 'Ada'),
    await withPhone(tenant),
    await withPhone(tenant, 'viewer'),
  ];
  await tenant.submit(bash('ls'));
  const held = await tenant.submit(bash('git push --force hidden-remote main'));
  expect(held.sentence).toContain('hidden-remote');
  await settle();

  const [message, ...more] = ben.service.messages();
  expect(more).toEqual([]);
  expect(message).toMatchObject({
    title: 'agent is waiting',
    url: `/requests/${held.id}`,
    tag: held.id,
    count: 1,
  });
  expect(message.body).toMatch(/history/);
  expect(JSON.stringify(message)).not.toMatch(/hidden-remote|--force/);
  expect(await tablesContaining(ben.service.subscription.keys.auth)).toEqual([]);

  const [{ headers, body }] = ben.service.calls;
  expect(body).not.toContain(held.id);
  const [, signed, signature, key] = /^vapid t=(.+)\.(.+), ?k=(.+)$/.exec(headers.authorization);
  expect(key).toBe((await ben.get('/v1/me/push')).public_key);
  const [x, y] = [1, 33].map((at) => Buffer.from(key, 'base64url').toString('base64url', at, at + 32));
  const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  expect(
    verify(
      'sha256',
      signed,
      { key: publicKey, dsaEncoding: 'ieee-p1363' },
      Buffer.from(signature, 'base64url'),
    ),
  ).toBe(true);

  await vote(ada, held, 'deny', { reason: 'private reason' });
  await settle();
  expect(ben.service.messages()[1]).toMatchObject({
    title: 'agent: denied by Ada',
    body: message.body,
    tag: held.id,
    count: 0,
  });
  expect([ada.titles(), viewer.titles()]).toEqual([['agent is waiting'], []]);
});

test('a burst is one notification, and so is a pause', async () => {
  const tenant = await newTenant();
  const ada = await withPhone(tenant);
  const burst = await Promise.all(Array.from({ length: 6 }, () => tenant.submit(risky())));
  await settle();
  await tenant.operator.post('/v1/requests/deny', { ids: burst.map(({ id }) => id) });
  await settle();
  expect(ada.service.messages()).toMatchObject([
    { title: '6 requests are waiting', tag: 'queue', url: `/queue?tenant=${tenant.id}` },
    { body: 'Nothing is waiting.', tag: 'queue', count: 0 },
  ]);

  await ada.patch(`/v1/agents/${tenant.agent.agentId}`, { paused: true });
  for (const command of ['ls', 'pwd', RISKY]) {
    await tenant.submit(bash(command));
    await settle();
  }
  expect(ada.titles().slice(2)).toEqual(['agent is paused']);
  await ada.patch(`/v1/agents/${tenant.agent.agentId}`, { paused: false });
  await settle();
  expect(ada.titles().slice(3)).toEqual(['agent is waiting']);
});

test('a reminder comes once, before expiry', async () => {
  const tenant = await newTenant();
  const ada = await withPhone(tenant);
  const { id, expires_at } = await tenant.submit(risky());
  await settle();
  const [{ due }] = await ownerQuery(
    `select extract(epoch from due_at)::float8 * 1000 as due from tasks where tenant_id = $1`,
    [tenant.id],
  );
  expect(Date.parse(expires_at) - due).toBeCloseTo(15 * 60_000, -1);

  const earlier = (column) => `${column} = ${column} - interval '23 hours 50 minutes'`;
  await ownerQuery(`update requests set ${earlier('created_at')}, ${earlier('expires_at')} where id = $1`, [
    id,
  ]);
  for (let round = 0; round < 2; round++) {
    await ownerQuery(`update tasks set ${earlier('due_at')} where tenant_id = $1`, [tenant.id]);
    await settle();
  }
  expect(ada.titles()).toEqual(['agent is waiting', "agent's request expires soon"]);
});

test('only those who may decide are told, and the others when it escalates', async () => {
  const tenant = await newTenant();
  const [lead, deputy, other] = [
    await withPhone(tenant),
    await withPhone(tenant, 'admin'),
    await withPhone(tenant),
  ];
  const escalate = { after_seconds: 1, to: ['role:admin'] };
  await tenant.setPolicy({ routing: { routes: [{ id: 'lead', deciders: [lead.email], escalate }] } });
  await tenant.submit(risky());
  await expect.poll(() => settle().then(deputy.titles), { timeout: 30_000 }).toEqual(['agent is waiting']);
  expect([lead.titles(), other.titles()]).toEqual([['agent is waiting'], []]);
});

test('a failing push is retried, a dead subscription is dropped, and admins see both', async () => {
  const tenant = await newTenant();
  const ada = await withPhone(tenant);
  expect(await ada.post('/v1/me/push/test')).toEqual({ sent: 1, errors: [] });
  ada.service.status = 503;
  await tenant.submit(risky());
  await settle();
  expect(await reachOf(tenant, ada)).toBe('failing');
  ada.service.status = 201;
  await runDueWork(new Date(Date.now() + 10_000));
  expect(await reachOf(tenant, ada)).toBe('on');

  ada.service.status = 410;
  await tenant.submit(risky());
  await settle();
  expect(await reachOf(tenant, ada)).toBe('off');
  expect((await ada.send('POST', '/v1/me/push/test')).body.code).toBe('no_devices');
});

test('a push and a webhook wait as long as Retry-After asks', async () => {
  const tenant = await newTenant();
  const [{ service }, receiver] = [await withPhone(tenant), await allowed(startReceiver)];
  await tenant.admin.post('/v1/webhooks', { url: receiver.url, format: 'slack', events: ['request.held'] });
  for (const each of [service, receiver])
    Object.assign(each, { status: 429, headers: { 'retry-after': '300' } });
  await tenant.submit(risky());
  await settle();
  const callsAfter = async (seconds) => {
    await runDueWork(new Date(Date.now() + seconds * 1000));
    return [service.calls.length, receiver.calls.length];
  };
  for (const each of [service, receiver]) each.status = 201;
  expect([await callsAfter(100), await callsAfter(301)]).toEqual([
    [1, 1],
    [2, 2],
  ]);
});

test('a device that is signed out or unsubscribed, or whose person is removed, gets nothing', async () => {
  const tenant = await newTenant();
  const people = [await withPhone(tenant), await withPhone(tenant), await withPhone(tenant)];
  const [out, off, removed] = people;
  await out.delete(`/v1/me/devices/${(await out.get('/v1/me/devices')).items[0].id}`);
  expect(await off.delete('/v1/me/push')).toMatchObject({ subscribed: false });
  await tenant.admin.delete(`/v1/members/${removed.id}`);
  await tenant.submit(risky());
  await settle();
  expect(people.flatMap(({ titles }) => titles())).toEqual([]);
});

test('bad keys and a private endpoint are refused', async () => {
  const ada = await member(await newTenant(), 'operator');
  const service = await allowed(startPushService);
  const { endpoint, keys } = service.subscription;
  const put = async (body) => (await ada.send('PUT', '/v1/me/push', body)).body;
  expect((await put({ endpoint, keys: { ...keys, p256dh: 'B'.repeat(87) } })).detail).toMatch(/P-256/);
  vi.stubEnv('DOORWARD_ALLOW_PRIVATE', '');
  expect((await put({ endpoint, keys })).code).toBe('private_address');
  expect(service.connections).toBe(0);
});

test('a request that is let through, or is not live, never touches the transaction', async () => {
  const untouchable = new Proxy({}, { get: () => expect.unreachable('The write was used.') });
  const [letThrough, event] = [{ origin: 'live', status: 'allowed' }, 'request.submitted'];
  for (const [before, after] of [
    [null, letThrough],
    [letThrough, letThrough],
    [letThrough, { ...letThrough, status: 'redeemed' }],
    [null, { origin: 'drill', status: 'held' }],
    [null, { origin: 'offline', status: 'blocked' }],
  ]) {
    await expect(notifyOf(untouchable, { event, before, after })).resolves.toBeUndefined();
  }
});

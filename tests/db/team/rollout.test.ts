import { expect, test } from 'vitest';
import { VERSION } from '@/lib/runtime/settings';
import { bash, caller, newTenant, ownerQuery } from '../../support/app';
import { startReceiver } from '../../support/receivers';
import { allowed, member, risky, settle, vote } from './support';

async function engineer(tenant, role = 'member', mode = undefined) {
  const person = await member(tenant, role);
  const key = await person.post('/v1/keys', { name: person.email, scopes: ['request'], mode });
  return { ...person, agent: caller(tenant.url, key.token), path: `/v1/agents/${key.agent_id}` };
}
const propose = ({ agent }) => agent.post('/v1/requests', risky());

test("a member sees and decides their own agents' requests, and nothing else", async () => {
  const tenant = await newTenant();
  const [ada, ben] = [await engineer(tenant), await engineer(tenant)];
  const [own, other] = [await propose(ada), await propose(ben)];
  expect((await ada.get('/v1/requests')).items.map(({ id }) => id)).toEqual([own.id]);
  expect((await ada.get('/v1/agents')).items.map(({ name }) => name)).toEqual([ada.email]);
  expect(await ada.get('/v1/queue')).toEqual({ count: 1 });
  for (const path of ['', '/events', '/trace', '/sources'])
    expect((await ada.send('GET', `/v1/requests/${other.id}${path}`)).status).toBe(404);
  for (const rest of [{}, { edit: bash('') }])
    expect((await vote(ada, other, 'approve', rest)).status).toBe(404);
  expect((await ada.post('/v1/requests/deny', { ids: [other.id] })).denied).toEqual([]);
  expect((await ada.send('PATCH', ben.path, { paused: true })).status).toBe(404);
  for (const path of ['/v1/ledger/export', '/v1/members', '/v1/memory', '/v1/check-in', '/v1/audit/export'])
    expect((await ada.send('GET', path)).status).toBe(403);
  expect((await ada.send('PUT', '/v1/pause', { paused: true })).status).toBe(403);
  expect((await ada.send('POST', '/v1/keys', { name: 'spy', scopes: ['request', 'read'] })).status).toBe(403);
  expect((await vote(ada, own)).body.status).toBe('approved');
});

test("a member's event stream says nothing of a colleague's requests", async () => {
  const tenant = await newTenant();
  const [ada, ben] = [await engineer(tenant), await engineer(tenant)];
  const { body } = await fetch(`${tenant.url}/v1/events`, {
    headers: { cookie: `doorward.session=${ada.session}` },
  });
  const [other, own] = [await propose(ben), await propose(ada)];
  let heard = '';
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    heard += text;
    if (heard.includes(own.id)) break;
  }
  expect(heard).toContain(own.id);
  expect(heard).not.toContain(other.id);
});

test('"mine to decide" follows the routes, and is the default for those who join', async () => {
  const tenant = await newTenant();
  const routes = [{ id: 'own', deciders: ['owner'] }];
  await tenant.setPolicy({ routing: { routes } });
  const [ada, lead] = [await engineer(tenant), await member(tenant, 'operator')];
  await propose(ada);
  const counts = (who) =>
    Promise.all(['', '?mine=true'].map(async (q) => (await who.get(`/v1/queue${q}`)).count));
  expect([await counts(ada), await counts(lead)]).toEqual([
    [1, 1],
    [1, 0],
  ]);
  expect((await lead.get('/v1/me')).mine_only).toBe(true);
  await lead.patch('/v1/me', { mine_only: false });
  expect((await lead.get('/v1/me')).mine_only).toBe(false);
});

test('minimum_mode enforces a shadow agent, which the policy names until then', async () => {
  const tenant = await newTenant();
  const ada = await engineer(tenant, 'viewer', 'shadow');
  const routing = { routes: [{ id: 'guarded' }] };
  const warnings = async (document) =>
    (await tenant.admin.post('/v1/policy/warnings', { document })).warnings;
  expect(await warnings({ routing })).toEqual([expect.stringContaining(ada.email)]);
  expect(await warnings({ routing, minimum_mode: 'enforce' })).toEqual([]);

  await tenant.setPolicy({ minimum_mode: 'enforce' });
  expect((await propose(ada)).status).toBe('held');
  expect((await propose(await engineer(tenant, 'member', 'shadow'))).status).toBe('held');
  const effective = await ada.agent.get('/v1/policy/effective');
  expect([effective.mode, effective.document.minimum_mode]).toEqual(['enforce', undefined]);
  expect((await ada.send('PATCH', ada.path, { mode: 'warn' })).body.code).toBe('below_minimum_mode');

  await tenant.setPolicy({ minimum_mode: { groups: { Finance: 'enforce' } } });
  expect((await propose(ada)).status).toBe('allowed');
  await tenant.admin.patch(`/v1/members/${ada.id}`, { groups: ['finance'] });
  expect((await propose(ada)).status).toBe('held');
});

test('an owner lowers the mode that they set, but not one that an admin set', async () => {
  const tenant = await newTenant();
  const ada = await engineer(tenant);
  expect((await ada.patch(ada.path, { mode: 'shadow' })).mode).toBe('shadow');
  await tenant.admin.patch(ada.path, { mode: 'warn' });
  await ada.patch(ada.path, { mode: 'enforce' });
  expect((await ada.send('PATCH', ada.path, { mode: 'shadow' })).body.code).toBe('below_admin_mode');
  expect((await ada.patch(ada.path, { mode: 'warn' })).mode).toBe('warn');
});

test("an agent that is handed over survives its maker's leaving, until it is retired", async () => {
  const tenant = await newTenant();
  const [ada, ben] = [await engineer(tenant), await member(tenant, 'member')];
  expect((await ada.send('PATCH', ada.path, { owner_id: ben.id })).status).toBe(403);
  await tenant.admin.patch(ada.path, { owner_id: ben.id });
  await tenant.admin.delete(`/v1/members/${ada.id}`);
  expect((await vote(ben, await propose(ada))).body.status).toBe('approved');

  expect(await ben.patch(ada.path, { retired: true })).toMatchObject({ retired: true, has_key: false });
  expect((await ada.agent.send('GET', '/v1/me')).status).toBe(401);
  expect((await ben.send('POST', '/v1/keys', { name: ada.email, scopes: ['request'] })).body.code).toBe(
    'agent_retired',
  );
});

test('a machine collects a request-only key once, after a person confirms its code', async () => {
  const tenant = await newTenant();
  const [ada, machine] = [await member(tenant, 'member'), caller(tenant.url, {})];
  const { device_code, user_code } = await machine.post('/v1/connections');
  const collect = (code = device_code) =>
    machine.send('POST', '/v1/connections/collect', { device_code: code });
  const confirm = (who, name) =>
    who.send('POST', '/v1/connections/confirm', { user_code: user_code.toLowerCase(), name });
  expect((await collect()).body).toEqual({ key: null });
  expect((await confirm(tenant.agent, 'laptop')).status).toBe(403);
  expect((await confirm(ada, 'agent')).body.code).toBe('not_own_agent');
  expect((await confirm(ada, 'laptop')).status).toBe(200);
  expect((await confirm(ada, 'laptop')).body.code).toBe('code_used');
  expect((await collect(user_code)).body).toEqual({ key: null });

  const me = await caller(tenant.url, (await collect()).body.key.token).get('/v1/me');
  expect(me).toMatchObject({ scopes: ['request'], person_id: ada.id, agent: { name: 'laptop' } });
  expect((await collect()).status).toBe(410);
});

test('coverage follows a machine from old hooks to removal, and a webhook hears of each trouble once', async () => {
  const tenant = await newTenant();
  const receiver = await allowed(startReceiver);
  const events = ['machine.behind', 'machine.silent', 'machine.removed'];
  const hook = await tenant.admin.post('/v1/webhooks', { url: receiver.url, events });
  const ada = await engineer(tenant);
  const call = (context) => ada.agent.post('/v1/requests', bash('ls', { context }));
  async function installs() {
    await settle();
    return (await ada.get(ada.path)).installs.map(({ machine, state }) => [machine, state]);
  }
  await call({ client: 'claude' });
  expect(await installs()).toEqual([[null, 'behind']]);
  await call({ client: 'claude', machine: 'laptop', hook_version: VERSION });
  expect(await installs()).toEqual([['laptop', 'active']]);

  await ownerQuery(`update installs set seen_at = now() - interval '8 days' where tenant_id = $1`, [
    tenant.id,
  ]);
  await ownerQuery('update tasks set due_at = now() where tenant_id = $1', [tenant.id]);
  expect(await installs()).toEqual([['laptop', 'silent']]);
  await ada.agent.post('/v1/installs', {
    client: 'claude',
    machine: 'laptop',
    version: VERSION,
    removed: true,
  });
  expect(await installs()).toEqual([['laptop', 'removed']]);

  const { items } = await tenant.admin.get(`/v1/webhooks/${hook.id}/deliveries`);
  expect(items.map(({ event, status }) => [event, status]).reverse()).toEqual(
    events.map((event) => [event, 'delivered']),
  );
});

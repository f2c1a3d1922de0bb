import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { issueKey } from '@/lib/gateway/access/issue-key';
import { write } from '@/lib/ledger/writer';
import { BUILT_IN_RULES } from '@/lib/policy/catalogue';
import { bash, caller, newTenant, ownerQuery, runDueWork } from '../../support/app';
import { member, risky, vote } from './support';

async function routed(...routes) {
  const tenant = await newTenant();
  await tenant.setPolicy({ routing: { routes } });
  return tenant;
}
const outcome = async (...args) => {
  const { status, body } = await vote(...args);
  return status === 200 ? body.status : body.code;
};
const TWO = { id: 'two', category: 'git', quorum: 2 };

test('a two-person rule is not met by one person twice, nor by that person and a key that they made', async () => {
  const tenant = await routed(TWO);
  const [ada, ben] = [await member(tenant, 'admin'), await member(tenant, 'operator')];
  const adminKey = await ada.key(['admin']);
  const keyOfKey = caller(
    tenant.url,
    (await adminKey.post('/v1/keys', { name: 'x', scopes: ['approve'] })).token,
  );
  const ownKey = await ada.key(['approve']);
  const held = await tenant.submit(risky());
  expect(held.routing).toEqual({ route_id: 'two', quorum: 2 });

  const voters = [ada, ada, ownKey, keyOfKey];
  const results = await Promise.all(voters.map((voter) => outcome(voter, held)));
  expect(results.sort()).toEqual(['already_voted', 'already_voted', 'already_voted', 'held']);
  expect(
    (await tenant.agent.send('POST', `/v1/requests/${held.id}/redeem`, { proposal: held.proposal })).status,
  ).toBe(409);
  expect(await outcome(ben, held)).toBe('approved');
});

test('routes and lists know where a request leads, whatever rule held it', async () => {
  const tenant = await routed(
    { id: 'live', environment: 'production', quorum: 2 },
    { id: 'crm', server: 'crm' },
  );
  const live = await tenant.submit(bash('kubectl --context prod delete namespace shop'));
  const crm = await tenant.submit({ kind: 'tool_call', tool: 'mcp__crm__delete_contact', input: { id: 1 } });
  expect(live).toMatchObject({ environment: 'production', server: null, routing: { route_id: 'live' } });
  expect(crm).toMatchObject({ environment: 'unknown', server: 'crm', routing: { route_id: 'crm' } });
  const listed = async (name) =>
    (await tenant.admin.get(`/v1/requests?environment=${name}`)).items.map(({ id }) => id);
  expect(await listed('production')).toEqual([live.id]);
  expect(await listed('unknown,staging')).toEqual([crm.id]);
});

test('a key with nobody behind it is not one of two people', async () => {
  const tenant = await routed(TWO);
  const spec = { name: 'script', scopes: ['approve'], maker: { id: 'system', personId: null } };
  const { token } = await write(tenant.id, (w) => issueKey(w, spec));
  expect(await outcome(caller(tenant.url, token), await tenant.submit(risky()))).toBe('person_required');
});

test('one denial ends it, an edit clears approvals, and expiry never approves', async () => {
  const tenant = await routed(TWO);
  const [ada, ben] = [await member(tenant, 'operator'), await member(tenant, 'operator')];
  const [denied, edited, expired] = await Promise.all([1, 2, 3].map(() => tenant.submit(risky())));
  for (const request of [denied, edited, expired]) expect(await outcome(ada, request)).toBe('held');

  expect(await outcome(ben, denied, 'deny')).toBe('denied');

  const { body } = await vote(ben, edited, 'approve', { edit: bash('git status') });
  expect([body.status, body.votes.map(({ person_id }) => person_id)]).toEqual(['held', [ben.id]]);
  expect(await outcome(ada, body)).toBe('approved');

  await ownerQuery(`update requests set expires_at = now() - interval '1 second' where id = $1`, [
    expired.id,
  ]);
  await runDueWork();
  expect((await tenant.admin.get(`/v1/requests/${expired.id}`)).status).toBe('expired');
});

test('an edit that falls under a route is left to those whom the route names', async () => {
  const tenant = await routed({ id: 'resets', rule: 'git.reset-hard', deciders: ['role:admin'] });
  const [operator, admin] = [await member(tenant, 'operator'), await member(tenant, 'admin')];
  const held = await tenant.submit(risky());
  expect(await outcome(operator, held, 'approve', { edit: bash('git reset --hard') })).toBe('not_a_decider');
  expect(await outcome(admin, await admin.get(`/v1/requests/${held.id}`))).toBe('approved');
});

test('a flood of other findings does not hide the one that a route is for', async () => {
  const tenant = await routed({ id: 'data', category: 'database', quorum: 2 });
  const others = BUILT_IN_RULES.filter(
    ({ category, balanced }) => category === 'git' && balanced === 'HUMAN_APPROVAL',
  );
  const flood = others.flatMap(({ match }) => Array(30).fill(match[0])).join('\n');
  expect((await tenant.submit(bash(`${flood}\npsql -c "drop table orders"`))).routing?.quorum).toBe(2);
});

test('the routes in the manual are a valid policy', async () => {
  const manual = readFileSync(new URL('../../../docs/roll-it-out.md', import.meta.url), 'utf8');
  const tenant = await routed(...parse(/```yaml\n(routing:[^`]+)/.exec(manual)[1]).routing.routes);
  expect((await tenant.submit(bash('psql -c "drop table orders"'))).routing.route_id).toBe('two-for-data');
});

test('an approval no longer counts once its person is removed', async () => {
  const tenant = await routed(TWO);
  const [ada, ben] = [await member(tenant, 'operator'), await member(tenant, 'operator')];
  const held = await tenant.submit(risky());
  await vote(ada, held);
  await tenant.admin.delete(`/v1/members/${ada.id}`);
  expect(await outcome(ben, held)).toBe('held');
});

test("a coding agent's requests go to its owner alone, and to admins if the owner may not approve", async () => {
  const tenant = await routed({ id: 'own', agent: 'code-*', deciders: ['owner'] });
  const [owner, admin] = [await member(tenant, 'operator'), await member(tenant, 'admin')];
  const agent = await owner.key(['request'], 'code-laptop');
  const [first, second] = [
    await agent.post('/v1/requests', risky()),
    await agent.post('/v1/requests', risky()),
  ];
  expect(await outcome(admin, first)).toBe('not_a_decider');
  expect(await outcome(await member(tenant, 'operator'), first, 'deny')).toBe('not_a_decider');
  expect(await outcome(owner, first)).toBe('approved');
  expect((await tenant.submit(risky())).routing).toBeNull();

  await admin.patch(`/v1/members/${owner.id}`, { role: 'viewer' });
  expect(await outcome(admin, second)).toBe('approved');
});

test('where policy says so, nobody approves for their own agent, by hand or by key', async () => {
  const tenant = await routed({ id: 'first' }, { id: 'others', rule: 'git.*', not_own: true });
  const [owner, other] = [await member(tenant, 'admin'), await member(tenant, 'operator')];
  const agent = await owner.key(['request']);
  const [first, second] = [
    await agent.post('/v1/requests', risky()),
    await agent.post('/v1/requests', risky()),
  ];
  expect(await outcome(owner, first)).toBe('own_request');
  expect(await outcome(await owner.key(['approve']), first)).toBe('own_request');
  expect(await outcome(other, first)).toBe('approved');
  expect(await outcome(owner, second, 'deny')).toBe('denied');
});

test('others may decide once it has escalated, and not before', async () => {
  const tenant = await newTenant();
  const [lead, deputy] = [await member(tenant, 'operator'), await member(tenant, 'operator')];
  async function heldFor(after_seconds) {
    const escalate = { after_seconds, to: [deputy.email.toUpperCase()] };
    await tenant.setPolicy({ routing: { routes: [{ id: 'lead', deciders: [lead.email], escalate }] } });
    return tenant.submit(risky());
  }
  expect(await outcome(deputy, await heldFor(3600))).toBe('not_a_decider');

  const held = await heldFor(1);
  const events = async () => {
    await runDueWork();
    return (await tenant.admin.get(`/v1/requests/${held.id}/events`)).items.map(({ event }) => event);
  };
  await expect.poll(events, { timeout: 30_000 }).toContain('request.escalated');
  expect(await outcome(deputy, held)).toBe('approved');
});

const OWNER = { id: 'owner', deciders: ['owner'] };
const ADMINS = { id: 'admins', deciders: ['role:admin'] };
const OTHERS = { id: 'others', not_own: true };

test.each([
  [
    [ADMINS, { id: 'runs', kind: 'run', quorum: 3 }, TWO],
    { route_id: 'admins', quorum: 2, deciders: ['role:admin'] },
  ],
  [[OTHERS, ADMINS], { route_id: 'admins', quorum: 1, deciders: ['role:admin'], not_own: true }],
  [[OWNER, TWO], { route_id: 'two', quorum: 2 }],
  [[OWNER, OTHERS], { route_id: 'others', quorum: 1, not_own: true }],
])('matching routes add up, as far as they can be met: %j', async (routes, expected) => {
  expect((await (await routed(...routes)).submit(risky())).routing).toEqual(expected);
});

test.each([
  [{ id: 'a', deciders: ['owner'], quorum: 2 }, /Nothing could be approved/],
  [{ id: 'a', deciders: ['owner'], not_own: true }, /Nothing could be approved/],
  [{ id: 'a', deciders: ['role:viewer'] }, /role:operator/],
  [{ id: 'a', quorum: 0 }, /quorum/],
])('a route that cannot work is refused: %j', async (route, message) => {
  await expect(routed(route)).rejects.toThrow(message);
});

test.each(['*-prod', 'Billing-Prod', 'bill*prod'])(
  'a two-person route on the agent %s catches billing-prod',
  async (agent) => {
    const tenant = await routed({ id: 'two', agent, quorum: 2 });
    const heldFor = async (name) => {
      const { token } = await tenant.admin.post('/v1/keys', { name, scopes: ['request'] });
      return caller(tenant.url, token).post('/v1/requests', risky());
    };
    const ada = await member(tenant, 'operator');
    expect(await outcome(ada, await heldFor('billing-prod'))).toBe('held');
    expect(await outcome(ada, await heldFor('billing-dev'))).toBe('approved');
  },
);

const publish = async (tenant, ...routes) => {
  const { version } = await tenant.admin.get('/v1/policy');
  return (await tenant.admin.put('/v1/policy', { version, document: { routing: { routes } } })).warnings;
};

test('a mistyped decider is told at publishing, an admin can deny, and correcting it frees what is held', async () => {
  const tenant = await newTenant();
  const [ada, admin] = [await member(tenant, 'operator'), await member(tenant, 'admin')];
  expect((await publish(tenant, { id: 'lead', deciders: [`x${ada.email}`] }))[0]).toMatch(/matches nobody/);
  const [first, second] = [await tenant.submit(risky()), await tenant.submit(risky())];
  expect(await outcome(ada, first)).toBe('not_a_decider');
  expect(await outcome(admin, second, 'deny')).toBe('denied');
  expect(await publish(tenant, { id: 'lead', deciders: [ada.email] })).toEqual([]);
  expect(await outcome(ada, first)).toBe('approved');
});

test('a quorum that is out of reach is told, and lowering it lets those who voted finish', async () => {
  const tenant = await newTenant();
  const [ada, ben] = [await member(tenant, 'operator'), await member(tenant, 'operator')];
  for (const { id } of [ada, ben]) await tenant.admin.patch(`/v1/members/${id}`, { groups: ['Finance'] });
  const route = { id: 'money', deciders: ['group:finance'] };
  expect((await publish(tenant, { ...route, quorum: 3 }))[0]).toMatch(/quorum of 3, but 2/);
  const held = await tenant.submit(risky());
  expect(await outcome(await member(tenant, 'operator'), held)).toBe('not_a_decider');
  expect([await outcome(ada, held), await outcome(ben, held)]).toEqual(['held', 'held']);
  expect((await ben.get('/v1/queue?mine=true')).count).toBe(0);

  await publish(tenant, { ...route, quorum: 2 });
  expect((await ben.get('/v1/requests?mine=true')).items.map(({ id }) => id)).toEqual([held.id]);
  const { body } = await vote(ben, held);
  expect([body.status, body.votes.length]).toEqual(['approved', 2]);
});

test('a new policy does not free an edited request from the route that held it', async () => {
  const tenant = await routed(TWO);
  const [ada, held] = [await member(tenant, 'operator'), await tenant.submit(risky())];
  const { body } = await vote(ada, held, 'approve', { edit: bash('ls') });
  await publish(tenant, TWO, { id: 'runs', kind: 'run' });
  expect(await outcome(ada, body)).toBe('already_voted');
});

test.each([
  [[{ ...OWNER, terminal: true }], true],
  [[OWNER], undefined],
  [[{ ...OWNER, terminal: true }, TWO], undefined],
  [[{ ...OWNER, terminal: true }, OTHERS], undefined],
  [[{ ...OWNER, terminal: true }, ADMINS], undefined],
])('a hold is for the terminal only if its owner can approve it alone: %j', async (routes, expected) => {
  expect((await (await routed(...routes)).submit(risky())).routing.terminal).toBe(expected);
});

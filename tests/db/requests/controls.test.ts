import { describe, expect, test } from 'vitest';
import { openSession, sessionCookie } from '@/lib/auth/sessions';
import { bash, caller, newTenant, RISKY } from '../../support/app';
import { EVIDENCE, steppedClaims } from '../../support/apps';
import { member, risky, vote } from '../team/support';

const read = (tenant, { id }) => tenant.admin.get(`/v1/requests/${id}`);
const setAgent = (tenant, { agentId }, change) => tenant.admin.patch(`/v1/agents/${agentId}`, change);
const redeem = (agent, { id, proposal }) => agent.send('POST', `/v1/requests/${id}/redeem`, { proposal });

test.each(['resumed', 'approved', 'redeemed'])(
  'what a shadow agent asked is blocked when it is %s under enforce',
  async (verb) => {
    const tenant = await newTenant();
    const agent = await tenant.key(['request'], { name: 'shadowed', mode: 'shadow' });
    await setAgent(tenant, agent, { paused: true });
    const held = await agent.post('/v1/requests', bash('rm -rf /'));
    expect(held.status).toBe('held');
    if (verb === 'redeemed') await tenant.approve(held);
    await setAgent(tenant, agent, { mode: 'enforce' });
    if (verb === 'approved') await tenant.approve(held);
    await setAgent(tenant, agent, { paused: false });
    if (verb === 'redeemed') await redeem(agent, held);
    expect((await read(tenant, held)).status).toBe('blocked');
  },
);

describe.each([
  ['its own pause', (tenant, agent, paused) => setAgent(tenant, agent, { paused })],
  ["the tenant's pause", (tenant, _agent, paused) => tenant.admin.put('/v1/pause', { paused })],
])('under %s', (_name, pause) => {
  test('an agent redeems nothing, and spends nothing', async () => {
    const tenant = await newTenant();
    const approved = await tenant.approve(await tenant.submit(bash(RISKY)));
    await pause(tenant, tenant.agent, true);
    expect(await redeem(tenant.agent, approved)).toMatchObject({
      status: 409,
      body: { code: 'agent_paused' },
    });
    await pause(tenant, tenant.agent, false);
    expect((await redeem(tenant.agent, approved)).status).toBe(200);
  });

  test("an agent's action waits in its app's line", async () => {
    const app = await steppedClaims(await newTenant());
    const { requestId } = await app.ask(EVIDENCE);
    await pause(app, app.adjuster, true);
    expect(await app.claim()).toBeNull();
    const claiming = app.claim(30);
    await pause(app, app.adjuster, false);
    expect((await claiming).id).toBe(requestId);
  });
});

describe('revoking', () => {
  test("an agent's last key withdraws all that it has open", async () => {
    const app = await steppedClaims(await newTenant());
    const ask = () => app.adjuster.post('/v1/requests', risky());
    const open = [await ask(), await app.approve(await ask()), { id: (await app.ask(EVIDENCE)).requestId }];
    const rotated = await app.admin.post(`/v1/keys/${app.adjuster.id}/rotate`);
    expect((await read(app, open[0])).status).toBe('held');
    await app.admin.delete(`/v1/keys/${rotated.id}`);
    for (const request of open)
      expect(await read(app, request)).toMatchObject({ status: 'withdrawn', withdrawn_for: 'revoked' });
    expect(await app.claim()).toBeNull();
  });

  test("a key keeps the approver's note from its open wait", async () => {
    const tenant = await newTenant();
    await tenant.key(['request'], { name: 'agent' });
    const held = await tenant.submit(bash(RISKY));
    const waiting = tenant.agent.send('GET', `/v1/requests/${held.id}?wait=30`);
    await read(tenant, held);
    await tenant.admin.delete(`/v1/keys/${tenant.agent.id}`);
    await tenant.approve(held, { reason: 'Use the staging remote.' });
    expect(await waiting).toMatchObject({ status: 401, body: { code: 'revoked_key' } });
    expect((await read(tenant, held)).received_at).toBeNull();
  });

  test('a key voids the approval that it gave toward a quorum', async () => {
    const tenant = await newTenant();
    await tenant.setPolicy({ routing: { routes: [{ id: 'two', quorum: 2 }] } });
    const held = await tenant.approve(await tenant.submit(bash(RISKY)));
    await tenant.admin.delete(`/v1/keys/${tenant.operator.id}`);
    expect((await vote(await member(tenant, 'operator'), held)).body.status).toBe('held');
  });

  test('a device signs out those that were paired from it', async () => {
    const tenant = await newTenant();
    const pair = async (device) => {
      const { code } = await device.post('/v1/pairings');
      const { headers } = await caller(tenant.url, {}).send('POST', '/v1/pairings/redeem', { code });
      return caller(tenant.url, { cookie: headers.get('set-cookie').split(';')[0] });
    };
    const laptop = await member(tenant, 'operator');
    const [phone, tablet] = [await pair(laptop), await pair(laptop)];
    const second = await pair(phone);
    const third = await pair(second);
    const { items } = await phone.get('/v1/me/devices');
    await laptop.delete(`/v1/me/devices/${items.find(({ current }) => current).id}`);
    const replies = await Promise.all(
      [laptop, tablet, phone, second, third].map((each) => each.send('GET', '/v1/me')),
    );
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 401, 401, 401]);
  });
});

test("a removed member's holds are withdrawn, and their old session stays ended when they come back", async () => {
  const tenant = await newTenant();
  const ada = await member(tenant, 'operator');
  const held = await (await ada.key(['request'])).post('/v1/requests', bash(RISKY));
  await tenant.admin.delete(`/v1/members/${ada.id}`);
  expect((await read(tenant, held)).status).toBe('withdrawn');

  const { code } = await tenant.admin.post('/v1/invitations', { email: ada.email, role: 'operator' });
  await caller(tenant.url, {}).post('/v1/invitations/accept', { code });
  expect((await ada.send('GET', '/v1/me')).status).toBe(401);
  const token = await openSession({ userId: ada.id, method: 'credentials', userAgent: 'test' });
  const again = caller(tenant.url, { cookie: (await sessionCookie(token, tenant.url)).split(';')[0] });
  expect((await again.get('/v1/me')).email).toBe(ada.email);
});

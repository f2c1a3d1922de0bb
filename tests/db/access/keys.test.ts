import { describe, expect, test, vi } from 'vitest';
import { app, bash, caller, newTenant, RISKY, tablesContaining } from '../../support/app';

describe('no agent approves', () => {
  test('its key cannot decide, and the attempt is in the ledger', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    const reply = await tenant.agent.send('POST', `/v1/requests/${held.id}/decision`, {
      verdict: 'approve',
      digest: held.digest,
    });
    expect(reply.body).toMatchObject({ status: 403, code: 'missing_scope' });
    expect((await tenant.admin.get(`/v1/requests/${held.id}`)).status).toBe('held');
    expect(await tenant.admin.get('/v1/ledger/export')).toContain('access.refused');
  });

  test.each(['approve', 'label', 'publish', 'admin'])('request does not combine with %s', async (scope) => {
    const { admin } = await newTenant();
    expect(
      (await admin.send('POST', '/v1/keys', { name: 'both', scopes: ['request', scope] })).body.code,
    ).toBe('invalid_scopes');
  });

  test('nothing that it claims grants anything', async () => {
    const tenant = await newTenant();
    const claims = {
      approved: true,
      operator_confirmed: true,
      status: 'approved',
      mode: 'shadow',
      origin: 'import',
      risk_level: 'low',
    };
    const context = { ...claims, local_policy: { mode: 'shadow' } };
    expect((await tenant.submit(bash(RISKY, { ...claims, context }))).status).toBe('held');
  });

  test('it cannot make keys, change policy or change its own mode', async () => {
    const { agent } = await newTenant();
    const replies = await Promise.all([
      agent.send('POST', '/v1/keys', { name: 'mine', scopes: ['request'] }),
      agent.send('PUT', '/v1/policy', { version: 1, document: {} }),
      agent.send('PATCH', `/v1/agents/${agent.agentId}`, { mode: 'shadow' }),
      agent.send('POST', '/v1/tenants', { name: 'mine' }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  });
});

describe('a key', () => {
  test('is stored hashed, works in three headers, and stops the moment that it is revoked', async () => {
    const { admin, agent, url } = await newTenant();
    expect(await tablesContaining(agent.token)).toEqual([]);
    expect(JSON.stringify(await admin.get('/v1/keys'))).not.toContain(agent.token);
    for (const header of ['x-api-key', 'x-ls-token']) {
      expect((await caller(url, { [header]: agent.token }).get('/v1/me')).agent.name).toBe('agent');
    }
    await admin.delete(`/v1/keys/${agent.id}`);
    expect((await agent.send('GET', '/v1/me')).body).toMatchObject({ status: 401, code: 'revoked_key' });
  });

  test('that is missing or unknown is a 401 that says which', async () => {
    const { url } = await app();
    expect((await caller(url).send('GET', '/v1/requests')).body).toMatchObject({
      status: 401,
      code: 'missing_key',
    });
    expect((await caller(url, 'nonsense').send('GET', '/v1/requests')).body).toMatchObject({
      status: 401,
      code: 'unknown_key',
    });
  });

  test('with admin reads, but neither requests nor approves, nor makes tenants', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    const replies = await Promise.all([
      tenant.admin.send('GET', `/v1/requests/${held.id}`),
      tenant.admin.send('POST', '/v1/requests', bash('ls')),
      tenant.admin.send('POST', `/v1/requests/${held.id}/decision`, {
        verdict: 'approve',
        digest: held.digest,
      }),
      tenant.admin.send('POST', '/v1/tenants', { name: 'more' }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([200, 403, 403, 403]);
  });

  test('with request alone sees only its own requests', async () => {
    const tenant = await newTenant();
    const theirs = await tenant.submit(bash('ls'));
    const other = await tenant.key(['request'], { name: 'other' });
    const own = await other.post('/v1/requests', bash('pwd'));
    expect((await other.get('/v1/requests')).items.map(({ id }) => id)).toEqual([own.id]);
    expect((await other.send('GET', `/v1/requests/${theirs.id}`)).status).toBe(404);
  });

  test('for an existing agent joins it, and never loosens its mode', async () => {
    const tenant = await newTenant();
    const second = await tenant.key(['request'], { name: 'agent', mode: 'shadow' });
    expect((await second.get('/v1/me')).agent).toMatchObject({ id: tenant.agent.agentId, mode: 'enforce' });
  });

  test('over its rate is told when to come back', async () => {
    const { agent, operator } = await newTenant();
    vi.stubEnv('DOORWARD_RATE_LIMIT', '3');
    const replies = await Promise.all(Array.from({ length: 8 }, () => agent.send('GET', '/v1/queue')));
    const refused = replies.find(({ status }) => status === 429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await operator.send('GET', '/v1/queue')).status).toBe(200);
  });
});

test('another tenant sees nothing, and can touch nothing', async () => {
  const [ours, theirs] = [await newTenant(), await newTenant()];
  const held = await ours.submit(bash(RISKY));
  const path = `/v1/requests/${held.id}`;
  const replies = await Promise.all([
    theirs.admin.send('GET', path),
    theirs.admin.send('GET', `${path}/events`),
    theirs.operator.send('POST', `${path}/decision`, { verdict: 'approve', digest: held.digest }),
    theirs.agent.send('POST', `${path}/redeem`, { proposal: bash(RISKY) }),
    theirs.agent.send('POST', `${path}/withdraw`),
    theirs.admin.send('POST', `${path}/erase`),
    theirs.admin.send('DELETE', `/v1/keys/${ours.agent.id}`),
    theirs.admin.send('PATCH', `/v1/agents/${ours.agent.agentId}`, { mode: 'shadow' }),
  ]);
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([404]));
  for (const query of ['', '?q=force'])
    expect((await theirs.admin.get(`/v1/requests${query}`)).items).toEqual([]);
  expect(await theirs.admin.get('/v1/ledger/export')).not.toContain(held.id);
  expect((await theirs.submit(bash(RISKY))).digest).not.toBe(held.digest);
});

describe('rotating a key', () => {
  test('refuses the old one, keeps the agent and its holds, and works once', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    const path = `/v1/keys/${tenant.agent.id}/rotate`;
    const made = await tenant.admin.post(path);
    expect(made).toMatchObject({ name: 'agent', scopes: ['request'], agent_id: tenant.agent.agentId });
    expect((await tenant.agent.send('GET', '/v1/me')).body.code).toBe('revoked_key');
    expect((await caller(tenant.url, made.token).get(`/v1/requests/${held.id}`)).status).toBe('held');
    expect((await tenant.admin.send('POST', path)).body.code).toBe('key_revoked');
  });

  test("is not for an agent, nor for another tenant's admin", async () => {
    const [tenant, other] = [await newTenant(), await newTenant()];
    const path = `/v1/keys/${tenant.agent.id}/rotate`;
    expect((await tenant.agent.send('POST', path)).status).toBe(403);
    expect((await other.admin.send('POST', path)).status).toBe(404);
  });
});

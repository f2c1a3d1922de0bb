import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { audit, SOUND, startLoad } from '../../support/load';
import { postgresPrograms, startPostgres } from '../../support/postgres-server';
import { bash, caller, RISKY, signIn, startServer } from '../../support/server';

if (!postgresPrograms) console.warn('Skipping the tests of replicas: no Postgres server is installed.');

describe.skipIf(!postgresPrograms)('two replicas on one Postgres server', { timeout: 180_000 }, () => {
  let database;
  let sql;
  let replicas = [];
  beforeAll(async () => {
    database = await startPostgres();
    sql = postgres(database.url, { max: 1, onnotice: () => undefined });
    // No superuser: the least that a hosted Postgres gives.
    await sql`create role keeper login createrole`;
    await sql`create database doorward owner keeper`;
    const url = Object.assign(new URL(database.url), { username: 'keeper', pathname: 'doorward' }).href;
    const env = { DATABASE_URL: url, DOORWARD_SECRET: 'shared by both replicas' };
    replicas = await Promise.all([startServer({ env }), startServer({ env })]);
  });
  afterAll(async () => {
    await Promise.all(replicas.map((replica) => replica.stop()));
    await sql?.end();
    await database?.stop();
  });

  /** An agent on one replica, and those who decide on the other. */
  async function splitTenant() {
    const tenant = await replicas[0].newTenant();
    return { ...tenant, agent: caller(replicas[1].url, tenant.agent.token) };
  }

  async function waitAndApprove(tenant, meanwhile = async () => undefined) {
    const held = await tenant.agent.post('/v1/requests', bash(RISKY));
    const waiting = tenant.agent.get(`/v1/requests/${held.id}?wait=100`);
    await tenant.agent.get(`/v1/requests/${held.id}?wait=0.2`);
    await meanwhile();
    await tenant.approve(held);
    return (await waiting).status;
  }

  test('start together into one first tenant, and share sessions', async () => {
    const { cookie } = await signIn(replicas[0].url);
    expect((await caller(replicas[1].url, { cookie }).get('/v1/me')).tenants).toHaveLength(1);
  });

  /** Fifty refunds at once, half through each replica. Gives how many went through. */
  async function refundsAllowed(tenant) {
    const agents = replicas.map(({ url }) => caller(url, tenant.agent.token));
    const replies = await Promise.all(
      Array.from({ length: 50 }, (_, n) =>
        agents[n % 2].post('/v1/requests', {
          kind: 'tool_call',
          tool: 'refund',
          input: { customer: 'ada', amount: n + 1 },
        }),
      ),
    );
    expect(replies.every(({ status }) => status === 'allowed' || status === 'held')).toBe(true);
    return replies.filter(({ status }) => status === 'allowed').length;
  }

  test("keep one customer's total, and a grant's uses, exactly", async () => {
    const tenant = await splitTenant();
    const total = { per: 'customer', within: '7d', over: 3 };
    await tenant.setPolicy({
      rules: [
        { id: 'small', tool: 'refund', decision: 'ALLOW' },
        { id: 'three-a-week', tool: 'refund', total, decision: 'HUMAN_APPROVAL' },
      ],
    });
    expect(await refundsAllowed(tenant)).toBe(3);
    await tenant.operator.post('/v1/grants', {
      agent: 'agent',
      tool: 'refund',
      if: 'input.amount > 3',
      seconds: 600,
      uses: 5,
    });
    expect(await refundsAllowed(tenant)).toBe(5);
  });

  test("a decision on one wakes the other's waiter, and reaches its event stream", async () => {
    const tenant = await splitTenant();
    const stream = await fetch(`${replicas[1].url}/v1/events`, {
      headers: { 'x-api-key': tenant.admin.token },
    });
    expect(await waitAndApprove(tenant)).toBe('approved');
    const harmless = await tenant.submit(bash('ls'));
    let text = '';
    for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (text.includes(harmless.id)) break;
    }
    expect(text).toContain(`event: request\ndata: {"id":"${harmless.id}"`);
  });

  test('a policy published on one binds the other at once', async () => {
    const tenant = await splitTenant();
    await tenant.agent.post('/v1/requests', bash('touch a'));
    await tenant.setPolicy({ rules: [{ id: 'no-touch', command: 'touch *', decision: 'BLOCK' }] });
    expect((await tenant.agent.post('/v1/requests', bash('touch a'))).status).toBe('blocked');
  });

  test('a waiter still gets its decision when the listening connections are dropped', async () => {
    const dropListeners = async () => {
      const dropped =
        await sql`select pg_terminate_backend(pid) from pg_stat_activity where query ilike 'listen%'`;
      expect(dropped).toHaveLength(2);
    };
    expect(await waitAndApprove(await splitTenant(), dropListeners)).toBe('approved');
  });

  test('lose nothing when Postgres crashes under load, or a replica is killed', async () => {
    const tenant = await splitTenant();
    const load = startLoad(tenant);
    await load.progress(60);
    await database.stop('immediate');
    expect((await tenant.admin.send('GET', '/health')).body).toMatchObject({
      status: 503,
      code: 'database_unavailable',
    });
    expect((await tenant.admin.send('GET', '/livez')).status).toBe(200);
    await database.start();
    await load.progress(60);
    await replicas[1].stop('SIGKILL');
    await replicas[1].restart();
    await load.progress(20);
    expect(await audit(tenant, await load.stop())).toMatchObject(SOUND);
  });
});

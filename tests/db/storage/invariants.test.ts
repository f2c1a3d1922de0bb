import { randomUUID } from 'node:crypto';
import { sql } from 'drizzle-orm';
import { beforeAll, expect, test } from 'vitest';
import { withTenant } from '@/lib/db/transaction';
import { prune } from '@/lib/gateway/operations/prune';
import { applyRetention } from '@/lib/gateway/operations/retention';
import { bash, newTenant, ownerQuery, RISKY, runDueWork } from '../../support/app';

let tenant;
let other;
beforeAll(async () => {
  [tenant, other] = [await newTenant(), await newTenant()];
  await tenant.submit(bash(RISKY), { 'idempotency-key': 'one' });
});

const inDays = (days) => new Date(Date.now() + days * 86_400_000);
const countIn = async (table, { id }) =>
  (await ownerQuery(`select count(*)::int as n from ${table} where tenant_id = $1`, [id]))[0].n;

test.each([
  ['keys_no_agent_approves', () => `update keys set scopes = '{request,approve}'`],
  ['keys_agent_fk', () => `update keys set agent_id = '${other.agent.agentId}'`],
  ['requests_status_known', () => `update requests set status = 'fine'`],
  ['requests_holds_end', () => 'update requests set expires_at = null'],
  ['requests_only_live_redeemed', () => `update requests set status = 'redeemed', origin = 'drill'`],
  ['agents_mode', () => `update agents set mode = 'off'`],
  ['ledger_payloads_erased', () => 'update ledger_payloads set erased_by = 1'],
  ['idempotency_keys_request_id', () => `update idempotency_keys set request_id = '${randomUUID()}'`],
])('the database itself refuses what breaks %s', async (constraint, statements) => {
  const failure = await withTenant(tenant.id, async (tx) => {
    for (const statement of statements().split(';')) await tx.execute(sql.raw(statement));
  }).catch((error) => error.cause ?? error);
  expect(failure?.message).toContain(constraint);
});

test('a new kind needs no migration: its approval stands if nobody redeems it', async () => {
  const own = await newTenant();
  const { id } = await own.approve(await own.submit(bash(RISKY)));
  await ownerQuery(
    `update requests set kind = 'new', redeemable = false, expires_at = now() - interval '1 day' where id = $1`,
    [id],
  );
  await runDueWork();
  expect([...(await ownerQuery('select status from requests where id = $1', [id]))]).toEqual([
    { status: 'approved' },
  ]);
  expect((await ownerQuery('select doorward_due_tenants(now())::text as ids'))[0].ids).not.toContain(own.id);
  await ownerQuery('delete from requests where id = $1', [id]);
});

test('a request that is dropped takes its bookkeeping along, and leaves its ledger entries', async () => {
  const own = await newTenant();
  await own.submit(bash('ls'), { 'idempotency-key': 'one' });
  const entries = await countIn('ledger_entries', own);
  await withTenant(own.id, (tx) => tx.execute(sql`delete from requests`));
  expect(await countIn('idempotency_keys', own)).toBe(0);
  expect(await countIn('ledger_entries', own)).toBe(entries);
});

test('an Idempotency-Key lasts 30 days, and that of an import for good', async () => {
  const own = await newTenant();
  const submit = async () => (await own.submit(bash('ls'), { 'idempotency-key': 'one' })).id;
  const body = { from: 'claude', calls: [{ id: 'past', proposal: bash('pwd') }], labels: [] };
  const importIt = async () => (await own.admin.post('/v1/imports', body)).calls[0].added;
  const first = await submit();
  expect(await importIt()).toBe(true);

  await prune(own.id, inDays(29));
  expect(await submit()).toBe(first);
  await prune(own.id, inDays(31));
  expect(await submit()).not.toBe(first);
  expect(await importIt()).toBe(false);
});

test("past days' totals go, and adapter uses go with the tenant's retention, but for the latest", async () => {
  const [own, keeper] = [await newTenant(), await newTenant()];
  await own.setPolicy({ retention_days: 30 });
  for (const { id, agent } of [own, keeper]) {
    await ownerQuery(
      `insert into daily_totals select $1, $2, (now() at time zone 'utc')::date - ago, 'rule', 1
        from unnest(array[0, 2, 40]) ago`,
      [id, agent.agentId],
    );
    await ownerQuery(
      `insert into adapter_uses select $1, ago::text, 'adapter', '{}', now() - make_interval(days => ago)
        from generate_series(40, 1240) ago`,
      [id],
    );
  }
  await applyRetention();
  expect([await countIn('daily_totals', own), await countIn('daily_totals', keeper)]).toEqual([1, 1]);
  expect([
    ...(await ownerQuery('select session_key from adapter_uses where tenant_id = $1', [own.id])),
  ]).toEqual([{ session_key: '40' }]);
  expect(await countIn('adapter_uses', keeper)).toBe(1201);
});

import { sql } from 'drizzle-orm';
import { beforeAll, expect, test } from 'vitest';
import { driver } from '@/lib/db/driver';
import { applyMigrations } from '@/lib/db/migrate';
import { rowsOf, withoutTenant, withTenant } from '@/lib/db/transaction';
import { app, bash, newTenant, ownerQuery } from '../../support/app';

beforeAll(app);

/** Tables without a `tenant_id`, and why. Any other table must be sealed by the one standard policy. */
const NOT_PER_TENANT = {
  instance: 'one row about the installation, with nothing of any tenant',
  tenants: 'sealed by its id',
  users: 'a person can be in many tenants',
  sessions: "a person's own",
  sign_in_attempts: 'closed to the role altogether',
};

const unsealedTables = (tx) =>
  rowsOf(
    tx,
    sql`select c.relname as name from pg_class c
      where c.relnamespace = 'public'::regnamespace and c.relkind in ('r', 'p', 'v', 'm') and not (
        c.relrowsecurity and (
          select array_agg(p.policyname::text || ' ' || (p.qual like '(tenant_id = %doorward.tenant_id%')::text)
          from pg_policies p where p.tablename = c.relname) is not distinct from array['tenant_only true'])`,
  ).then((rows) => rows.map(({ name }) => name).filter((name) => !(name in NOT_PER_TENANT)));

test('every tenant table has row-level security', async () => {
  expect(await driver().transaction(unsealedTables)).toEqual([]);
});

test('that check catches a new table without it', async () => {
  const found = await driver().transaction(async (tx) => {
    await tx.execute(sql`create table forgotten (tenant_id uuid)`);
    const names = await unsealedTables(tx);
    await tx.execute(sql`drop table forgotten`);
    return names;
  });
  expect(found).toEqual(['forgotten']);
});

test("with no tenant set, the server's role sees no row of any table but the instance's", async () => {
  await (await newTenant()).submit(bash('ls'));
  const visible = [];
  for (const { tablename } of await ownerQuery(
    `select tablename from pg_tables where schemaname = 'public'`,
  )) {
    const rows = await withoutTenant((tx) =>
      rowsOf(tx, sql`select 1 from ${sql.identifier(tablename)} limit 1`),
    );
    if (rows.length > 0) visible.push(tablename);
  }
  expect(visible).toEqual(['instance']);
});

test("the role cannot write into another tenant, nor change the ledger's entries", async () => {
  const [ours, theirs] = [await newTenant(), await newTenant()];
  for (const statement of [
    sql`insert into agents (id, tenant_id, name, mode) values (gen_random_uuid(), ${theirs.id}, 'x', 'shadow')`,
    sql`update ledger_entries set event = 'x'`,
    sql`delete from ledger_entries`,
  ]) {
    await expect(withTenant(ours.id, (tx) => tx.execute(statement))).rejects.toMatchObject({
      cause: { code: '42501' },
    });
  }
});

test('only these functions see past row-level security, each with a fixed search path and closed to others', async () => {
  const functions = await ownerQuery(`select proname as name,
      array_to_string(proconfig, ' ') like 'search_path=public, pg_temp%' as pinned,
      has_function_privilege('public', oid, 'execute') as open
    from pg_proc where prosecdef and pronamespace = 'public'::regnamespace order by proname`);
  const names = [
    'count_attempt',
    'drop_archived',
    'due_tenants',
    'find_connection',
    'find_key',
    'find_session',
    'find_user',
    'remove_demos',
    'search',
    'slack_apps',
    'tenant_ids',
  ];
  expect([...functions]).toEqual(
    names.map((name) => ({ name: `doorward_${name}`, pinned: true, open: false })),
  );
});

test('a database from a newer release is refused by name', async () => {
  const attempt = driver().transaction(async (tx) => {
    await tx.execute(sql`insert into drizzle.migrations values (9999, '99.0.0')`);
    await applyMigrations(tx);
  });
  await expect(attempt).rejects.toThrow(/newer release of Doorward \(99\.0\.0/);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { packageRoot } from '@/lib/runtime/settings';
import type { Tx } from './driver';
import { APP_ROLE } from './schema/columns';
import { rowsOf } from './transaction';

const APPEND_ONLY = ['ledger_entries', 'policy_versions'];

interface Policy {
  name: string;
  as: string;
  for: string;
  using?: string;
  withCheck?: string;
}
interface Table {
  name: string;
  policies: Record<string, Policy>;
}

/** Our tables after this many migrations. The database may hold other programs' too. */
export function tablesAfter(migrations: number): Table[] {
  const snapshot = `${String(migrations - 1).padStart(4, '0')}_snapshot.json`;
  const text = readFileSync(join(packageRoot(), 'drizzle', 'meta', snapshot), 'utf8');
  return Object.values((JSON.parse(text) as { tables: Record<string, Table> }).tables);
}

/** A dump names the role but does not make it, so on a new server its policies fail to load. */
async function missingPolicies(tx: Tx, tables: Table[]): Promise<string[]> {
  const rows = await rowsOf<{ id: string }>(
    tx,
    sql`select tablename || ' ' || policyname as id from pg_policies where schemaname = 'public'`,
  );
  const present = new Set(rows.map(({ id }) => id));
  return tables.flatMap((table) =>
    Object.values(table.policies)
      .filter(({ name }) => !present.has(`${table.name} ${name}`))
      .map(
        (policy) => `create policy "${policy.name}" on "${table.name}" as ${policy.as} for ${policy.for}
          to ${APP_ROLE} ${policy.using ? `using (${policy.using})` : ''}
          ${policy.withCheck ? `with check (${policy.withCheck})` : ''}`,
      ),
  );
}

/** Default privileges give others a share of whatever is made, and a dump without privileges leaves us none. */
async function wrongPrivileges(tx: Tx, tables: Table[]): Promise<string[]> {
  const rows = await rowsOf<{ statement: string }>(
    tx,
    sql`with ours (object, owner, acl, needed) as (
        select 'table ' || oid::regclass, relowner, relacl,
            case when relnamespace <> 'public'::regnamespace then null
              when relname in ${APPEND_ONLY} then 'select, insert' else 'select, insert, update, delete' end
          from pg_class where oid = 'drizzle.migrations'::regclass
            or (relnamespace = 'public'::regnamespace and relname in ${tables.map(({ name }) => name)})
        union all
        select 'function ' || oid::regprocedure, proowner, coalesce(proacl, acldefault('f', proowner)), 'execute'
          from pg_proc where pronamespace = 'public'::regnamespace and starts_with(proname, 'doorward_')),
      app as (select oid, rolname from pg_roles where rolname = ${APP_ROLE})
      select format('revoke all on %s from %s cascade', object,
          case grantee when 0 then 'public' else grantee::regrole::text end) as statement
        from ours, app, aclexplode(acl) where grantee not in (owner, app.oid)
      union
      select format('grant %s on %s to %I', needed, object, rolname) from ours, app
        where needed is not null and not exists (select from aclexplode(acl) where grantee = app.oid)`,
  );
  return rows.map(({ statement }) => statement);
}

/** Leaves our tables and functions open to our role, under their policies, and to nobody else but their owner. */
export async function seal(tx: Tx, migrations: number): Promise<void> {
  const tables = tablesAfter(migrations);
  for (const statement of [...(await missingPolicies(tx, tables)), ...(await wrongPrivileges(tx, tables))])
    await tx.execute(sql.raw(statement));
}

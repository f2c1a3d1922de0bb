import { desc, lt } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { badInput, notFound } from '@/lib/core/errors';
import { policyVersions } from '@/lib/db/schema/tenants';
import { withTenant } from '@/lib/db/transaction';
import { damageIn, policyTextOf } from '@/lib/engine/policy-files/tenant';
import type { Page } from '@/lib/wire/page';
import type { PolicyVersion, PolicyVersionDetail } from '@/lib/wire/policy';
import { versionRow } from './stored-policy';

const isVersion = (text: string) => /^\d{1,9}$/.test(text);

export async function listVersions(
  actor: Actor,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<Page<PolicyVersion>> {
  requireScope(actor, 'read');
  if (cursor && !isVersion(cursor)) throw badInput('cursor: not one that this list returned');
  const { version, author, note, created_at } = policyVersions;
  const rows = await withTenant(actor.tenantId, (tx) =>
    tx
      .select({ version, author, note, created_at })
      .from(policyVersions)
      .where(cursor ? lt(version, Number(cursor)) : undefined)
      .orderBy(desc(version))
      .limit(limit + 1),
  );
  const items = rows.slice(0, limit).map((row) => ({ ...row, created_at: row.created_at.toISOString() }));
  return { items, next_cursor: rows.length > limit ? String(items.at(-1)?.version) : null };
}

/** One version by its number, or `live`. */
export async function readVersion(actor: Actor, which: string): Promise<PolicyVersionDetail> {
  requireScope(actor, 'read');
  if (which !== 'live' && !isVersion(which)) throw notFound('policy version');
  const number = which === 'live' ? actor.policyVersion : Number(which);
  const { version, author, note, created_at, document, source } = await withTenant(actor.tenantId, (tx) =>
    versionRow(tx, number),
  );
  const text = policyTextOf(document, source);
  return {
    version,
    author,
    note,
    created_at: created_at.toISOString(),
    document,
    text,
    warnings: damageIn(document, text),
  };
}

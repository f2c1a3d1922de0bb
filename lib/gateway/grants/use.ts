import { and, asc, eq, gt, inArray, isNull, sql } from 'drizzle-orm';
import { keys } from '@/lib/db/schema/access';
import { type GrantRow, grants } from '@/lib/db/schema/policy';
import type { RequestRow } from '@/lib/db/schema/requests';
import { prepared } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import type { Policy } from '@/lib/policy/document';
import type { GrantTerms } from '@/lib/wire/grants';
import type { Judged } from '../requests/judging';
import { type Terms, termsOf, whyNot } from '../routing/deciders';
import { evaluate } from '../side-thread';
import { isSameTarget, pinsOf } from './pins';

export const isActive = (now: Date) =>
  and(gt(grants.expires_at, now), isNull(grants.revoked_at), sql`(uses is null or used < uses)`);

const hasLostItsKey = sql`exists (select from ${keys} k
  where k.revoked_at is not null and 'key:' || k.id = grants.actor_id)`;

/** Whether that person, or a key with nobody behind it, could approve on these terms with no second vote. */
export function couldApproveAlone(personId: string | null, terms: Terms): boolean {
  const person = terms.roster.find(({ id }) => id === personId);
  if (personId && !person) return false;
  return (terms.routing?.quorum ?? 1) === 1 && !whyNot(person, 'approve', terms);
}

const termsOfGrant = (grant: GrantRow): GrantTerms => ({
  id: grant.id,
  by: grant.made_by,
  rule_ids: grant.rule_ids ?? undefined,
  tool: grant.tool ?? undefined,
  command: grant.command ?? undefined,
  if: grant.condition ?? undefined,
});

/** Under the lock: the call judged with its agent's grants, if they lift all that would hold it. */
export async function withGrants(
  write: Write,
  policy: Policy,
  held: RequestRow,
  judged: Judged,
): Promise<Judged | undefined> {
  const { proposal } = judged;
  if (held.status !== 'held' || held.origin !== 'live' || proposal.kind !== 'tool_call') return undefined;
  const active = await prepared(
    write.tx
      .select()
      .from(grants)
      .where(and(eq(grants.agent_id, held.agent_id), isActive(write.now), sql`not ${hasLostItsKey}`))
      .orderBy(asc(grants.expires_at)),
  );
  const fitting = active.filter(
    (grant) => (grant.digest ?? held.digest) === held.digest && isSameTarget(grant, proposal),
  );
  if (fitting.length === 0) return undefined;

  const terms = await termsOf(write, held);
  const usable = fitting.filter((grant) => couldApproveAlone(grant.person_id, terms)).map(termsOfGrant);
  const { verdict } = await evaluate(write, proposal, policy, { ...judged.context, grants: usable });
  const used = usable.filter(({ id }) => verdict.grants?.some((use) => use.id === id));
  if (verdict.status !== 'allowed' || used.length === 0) return undefined;
  return { ...judged, context: { ...judged.context, grants: used }, verdict };
}

/** The request's own ledger entry names its grants, in its verdict. */
export async function countUses(write: Write, { id, proposal, verdict }: RequestRow): Promise<void> {
  if (!verdict.grants || proposal?.kind !== 'tool_call') return;
  const ids = verdict.grants.map((use) => use.id);
  for (const grant of await write.tx.select().from(grants).where(inArray(grants.id, ids))) {
    const pins = { ...pinsOf(proposal, false), ...grant.pins };
    await write.tx
      .update(grants)
      .set({ used: grant.used + 1, last_request_id: id, pins })
      .where(eq(grants.id, grant.id));
  }
}

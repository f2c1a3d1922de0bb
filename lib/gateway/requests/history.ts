// A request's row says how it stands. What a step replaces there is kept beside it, and figures count that too.
import { inArray, or, type SQL, sql } from 'drizzle-orm';
import type { Decision } from '@/lib/core/vocabulary';
import { type RequestRow, requests } from '@/lib/db/schema/requests';

/** The columns that keep what `set` would otherwise wipe out. */
export function keptFrom(before: RequestRow, set: Partial<RequestRow>, now: Date): Partial<RequestRow> {
  const kept: Partial<RequestRow> = {};
  if (set.verdict) {
    kept.first_decision = before.first_decision ?? before.decision;
    kept.first_rule_ids = before.first_rule_ids ?? before.rule_ids;
  }
  if (typeof set.search === 'string' && before.search) kept.search = `${before.search} ${set.search}`;
  const voided = before.votes.filter((vote) => set.votes && !set.votes.includes(vote));
  if (voided.length > 0) {
    const voided_at = now.toISOString();
    kept.voided_votes = [...(before.voided_votes ?? []), ...voided.map((vote) => ({ ...vote, voided_at }))];
  }
  return kept;
}

/** Policy decided so, on arrival or since. */
export const wasDecided = (decisions: Decision[]): SQL =>
  sql`${or(inArray(requests.decision, decisions), inArray(requests.first_decision, decisions))}`;

export const wasStopped = sql`(${requests.decision} <> 'ALLOW' or ${requests.first_decision} <> 'ALLOW')`;

/** The rules that objected, on arrival or since. */
export const objectingRules = sql<string[]>`array(select distinct unnest(first_rule_ids || rule_ids))`;

/** Only a hold has an `agent_seen_at`. A hook's offline record of a question to its user arrives ended. */
export const wasHeld = sql`(agent_seen_at is not null or (status in ('approved', 'denied', 'expired', 'withdrawn')
  and enforced and decision in ('HUMAN_APPROVAL', 'FRONTIER_REVIEW')))`;

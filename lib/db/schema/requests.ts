import { sql } from 'drizzle-orm';
import {
  boolean,
  check,
  date,
  doublePrecision,
  index,
  integer,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import type { Decision, Origin, Status } from '@/lib/core/vocabulary';
import { STATUSES } from '@/lib/core/vocabulary';
import type { Kind, Proposal } from '@/lib/wire/proposal';
import type { GateRequest, Loss, Outcome, Routing, Vote } from '@/lib/wire/request';
import type { Context, Verdict } from '@/lib/wire/verdict';
import { ofAgent } from './access';
import { counter, instant, jsonText, oneOf, sealed, tenantId, tsvector } from './columns';

export type StoredVote = Vote & { voter_id: string };

/** Requests that a retry can find again. */
export const isJoinable = sql`status in ('held', 'approved', 'denied', 'returned')`;
/** Requests that end by themselves at `expires_at`. An approval that nobody redeems has taken effect. */
export const canExpire = sql`(status = 'held' or (status = 'approved' and redeemable))`;
export const hasDestroyed = sql`outcome ~ '"destroyed":[1-9]'`;
export const isUndone = sql`undone_at is not null`;

export const requests = pgTable(
  'requests',
  {
    id: uuid().primaryKey(),
    tenant_id: tenantId(),
    /** Its first and its latest ledger entry. Lists are ordered by the first. */
    seq: counter().notNull(),
    last_seq: counter().notNull(),
    kind: text().$type<Kind>().notNull(),
    /** A trait of its kind, stored so that no index or function has to list kinds. */
    redeemable: boolean().notNull().default(true),
    status: text().$type<Status>().notNull(),
    origin: text().$type<Origin>().notNull(),
    /** It has no foreign key, because a drill's agent has no row. */
    agent_id: uuid().notNull(),
    session_id: text(),
    parent_id: uuid(),
    digest: text().notNull(),
    original_digest: text(),
    redeem_key: text(),
    /** The caller's trace, which all its entries join in the log stream. */
    traceparent: text(),

    /** The form that was judged. With `context` and the policy version it gives `verdict` again. */
    proposal: jsonText<Proposal>(),
    /** With file content: kept while held, and after an edit until the agent has it. */
    held_proposal: jsonText<Proposal>(),
    original_proposal: jsonText<Proposal>(),
    context: jsonText<Context>(),
    verdict: jsonText<Verdict>().notNull(),
    policy_version: integer().notNull(),
    engine_version: text().notNull(),

    decision: text().$type<Decision>().notNull(),
    enforced: boolean().notNull(),
    /** Of the findings that ask for more than ALLOW, strictest first. */
    rule_ids: text().array().notNull(),
    /** As they were on arrival. Null until an edit or a later judging replaces the verdict. */
    first_decision: text().$type<Decision>(),
    first_rule_ids: text().array(),
    /** The words of every version. */
    search: tsvector(),

    routing: jsonText<Routing>(),
    votes: jsonText<StoredVote[]>().notNull(),
    voided_votes: jsonText<(StoredVote & { voided_at: string })[]>(),
    withdrawn_for: text().$type<GateRequest['withdrawn_for'] | 'terminal'>(),
    losses: jsonText<Loss[]>(),
    outcome: jsonText<Outcome>(),
    lifted: boolean().notNull(),

    created_at: instant().notNull(),
    expires_at: instant(),
    decided_at: instant(),
    received_at: instant(),
    redeemed_at: instant(),
    agent_seen_at: instant(),
    undone_at: instant(),
    erased_at: instant(),
  },
  // Most requests are allowed tool calls, so most indexes leave those out and cost the common write nothing.
  (t) => [
    uniqueIndex('requests_order').on(t.tenant_id, t.seq),
    index('requests_time').on(t.tenant_id, t.created_at),
    index('requests_agent').on(t.agent_id, t.seq),
    index('requests_session').on(t.tenant_id, t.session_id, t.seq).where(sql`session_id is not null`),
    index('requests_parent').on(t.parent_id, t.seq).where(sql`parent_id is not null`),
    index('requests_status').on(t.tenant_id, t.status, t.seq).where(sql`status <> 'allowed'`),
    index('requests_kind').on(t.tenant_id, t.kind, t.seq).where(sql`kind <> 'tool_call'`),
    index('requests_decision').on(t.tenant_id, t.decision, t.seq).where(sql`decision <> 'ALLOW'`),
    index('requests_first_decision').on(t.tenant_id, t.seq).where(sql`first_decision is not null`),
    index('requests_origin').on(t.tenant_id, t.origin, t.seq).where(sql`origin <> 'live'`),
    index('requests_destroyed').on(t.tenant_id, t.seq).where(hasDestroyed),
    index('requests_undone').on(t.tenant_id, t.seq).where(isUndone),
    index('requests_digest').on(t.digest).where(isJoinable),
    index('requests_original_digest').on(t.original_digest).where(sql`original_digest is not null`),
    index('requests_expiry').on(t.expires_at).where(canExpire),
    index('requests_search').using('gin', t.search),
    oneOf(t.status, 'requests_status_known', STATUSES),
    check('requests_holds_end', sql`status <> 'held' or expires_at is not null`),
    check('requests_only_live_redeemed', sql`status <> 'redeemed' or origin = 'live'`),
    sealed(),
  ],
);
export type RequestRow = typeof requests.$inferSelect;

export const idempotencyKeys = pgTable(
  'idempotency_keys',
  {
    tenant_id: tenantId(),
    /** Keyed, over the agent and the key that it sent. */
    key_hash: text().notNull(),
    request_id: uuid()
      .notNull()
      .references(() => requests.id, { onDelete: 'cascade' }),
    digest: text().notNull(),
    /** A day, so that its index stays tiny. Null for an import, whose file may be given again at any time. */
    kept_until: date(),
  },
  (t) => [
    primaryKey({ columns: [t.tenant_id, t.key_hash] }),
    index('idempotency_keys_request').on(t.request_id),
    index('idempotency_keys_end').on(t.tenant_id, t.kept_until),
    sealed(),
  ],
);

export const dailyTotals = pgTable(
  'daily_totals',
  {
    tenant_id: tenantId(),
    agent_id: uuid().notNull(),
    day: date().notNull(),
    rule_id: text().notNull(),
    amount: doublePrecision().notNull(),
  },
  (t) => [primaryKey({ columns: [t.agent_id, t.day, t.rule_id] }), ofAgent('daily_totals', t), sealed()],
);

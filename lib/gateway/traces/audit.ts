import { setImmediate as yieldTurn } from 'node:timers/promises';
import { and, inArray, lt, type SQL } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { textOf } from '@/lib/engine';
import type { GateRequest, RequestFilter } from '@/lib/wire/request';
import { type AuditFormat, REAL_ORIGINS } from '@/lib/wire/traces';
import { filterCondition, selectPage, visibleTo } from '../requests/read';
import { type Cell, csvLines } from './csv';

const PAGE_REQUESTS = 250;
/** Without it Excel reads the file in the machine's own encoding. */
const BYTE_ORDER_MARK = '\uFEFF';

const COLUMNS: Record<string, (request: GateRequest) => Cell> = {
  id: (r) => r.id,
  created_at: (r) => r.created_at,
  kind: (r) => r.kind,
  origin: (r) => r.origin,
  agent: (r) => r.agent.name,
  agent_id: (r) => r.agent.id,
  session_id: (r) => r.session_id,
  parent_id: (r) => r.parent_id,
  goal: (r) => r.proposal?.goal,
  action: (r) => r.proposal && textOf(r.proposal),
  original_action: (r) => r.original_proposal && textOf(r.original_proposal),
  status: (r) => r.status,
  decision: (r) => r.decision,
  mode: (r) => r.mode,
  enforced: (r) => r.enforced,
  rules: (r) => [...new Set(r.findings.map(({ rule_id }) => rule_id))].join(' '),
  sentence: (r) => r.sentence,
  votes: (r) => r.votes.map(({ name, verdict }) => `${name}: ${verdict}`).join(', '),
  reason: (r) => r.votes.findLast(({ reason }) => reason)?.reason,
  decided_at: (r) => r.decided_at,
  redeemed_at: (r) => r.redeemed_at,
  outcome: (r) => r.outcome && (r.outcome.ok ? 'succeeded' : 'failed'),
  exit_code: (r) => r.outcome?.exit_code,
  outcome_summary: (r) => r.outcome?.summary,
  erased: (r) => r.erased,
  policy_version: (r) => r.policy_version,
  engine_version: (r) => r.engine_version,
  digest: (r) => r.digest,
  ledger_seq: (r) => r.receipt.seq,
  ledger_hash: (r) => r.receipt.hash,
  url: (r) => r.url,
};

/** The requests that match, newest first, a page at a time. */
export async function* exportAudit(actor: Actor, filter: RequestFilter, format: AuditFormat) {
  requireScope(actor, 'read');
  const matching = and(
    visibleTo(actor),
    inArray(requests.origin, REAL_ORIGINS),
    await withTenant(actor.tenantId, (tx) => filterCondition(tx, filter)),
  );
  if (format === 'csv') yield BYTE_ORDER_MARK + csvLines([Object.keys(COLUMNS)]);
  for (let older: SQL | undefined; ; await yieldTurn()) {
    const { found, last } = await withTenant(actor.tenantId, (tx) =>
      selectPage(tx, and(matching, older), PAGE_REQUESTS),
    );
    // A held write's file content is kept only for the hold, so it does not leave in an export.
    const records = found.map(({ request, row }) => ({ ...request, proposal: row.proposal }));
    yield format === 'csv'
      ? csvLines(records.map((record) => Object.values(COLUMNS).map((cellOf) => cellOf(record))))
      : records.map((record) => `${JSON.stringify(record)}\n`).join('');
    if (!last) return;
    older = lt(requests.seq, last);
  }
}

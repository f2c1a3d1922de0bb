import { and, eq, inArray, isNull } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { type ErasureCause, erasePayloads } from '@/lib/ledger/erase';
import type { Write } from '@/lib/ledger/writer';
import { SYSTEM } from '@/lib/ledger/writer';
import { KINDS } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';
import type { Verdict } from '@/lib/wire/verdict';
import { handlerOf } from '../kinds';
import { eraseLabelNotes } from '../labels/follow';
import { eraseSources } from '../sessions/follow';
import { actOn } from './act';
import { changeRequest, currentRequest, isOpen } from './change';

const ERASED_TEXT = 'The details of this request were erased.';

/** Keeps what figures are made of (decisions, rules, times, who) and drops every sentence. */
function withoutText({ verdict, votes, voided_votes, outcome }: RequestRow) {
  const { advice, amounts, detail, warnings, verification, findings, ...kept } = verdict;
  const bare: Verdict = {
    ...kept,
    reason: ERASED_TEXT,
    findings: findings.map(({ rule_id, category, decision }) => ({
      rule_id,
      category,
      decision,
      sentence: '',
    })),
  };
  return {
    proposal: null,
    held_proposal: null,
    original_proposal: null,
    context: null,
    search: null,
    session_id: null,
    losses: null,
    verdict: bare,
    votes: votes.map(({ reason, answer, ...vote }) => vote),
    voided_votes: voided_votes?.map(({ reason, answer, ...vote }) => vote) ?? null,
    outcome: outcome && { ok: outcome.ok, exit_code: outcome.exit_code, at: outcome.at },
  };
}

/** Erases the free text of requests, wherever it lies. One that is still open is withdrawn first. */
export async function eraseRequests(
  write: Write,
  actorId: string,
  ids: string[],
  cause: ErasureCause,
): Promise<void> {
  if (ids.length === 0) return;
  await write.flush();
  const rows = await write.tx
    .select()
    .from(requests)
    .where(and(inArray(requests.id, ids), isNull(requests.erased_at)));
  for (const row of rows.filter(isOpen)) {
    const set = { status: 'withdrawn', withdrawn_for: 'erased' } as const;
    Object.assign(row, await changeRequest(write, row, { event: 'request.withdrawn', actorId, set }));
  }
  for (const kind of KINDS) {
    const quoting = await handlerOf(kind).erase?.(write, ids, cause);
    await eraseRequests(write, SYSTEM, quoting ?? [], cause);
  }
  await eraseSources(write, ids);
  await eraseLabelNotes(write, ids);
  const last_seq = await erasePayloads(write, actorId, ids, cause);
  for (const row of rows) {
    const set = { ...withoutText(row), erased_at: write.now, last_seq };
    await write.tx.update(requests).set(set).where(eq(requests.id, row.id));
    write.announce({ topic: 'request', id: row.id, kind: row.kind, status: row.status });
  }
}

export function forgetRequest(actor: Actor, id: string): Promise<GateRequest> {
  requireScope(actor, 'admin');
  return actOn(actor, id, async (write, request) => {
    if (request.erased_at) return request;
    await eraseRequests(write, actor.id, [request.id], 'forgotten');
    return (await currentRequest(write, request.id)) ?? request;
  });
}

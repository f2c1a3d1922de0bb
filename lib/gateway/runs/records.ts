import type { Actor } from '@/lib/auth/actor';
import { notFound } from '@/lib/core/errors';
import type { RequestRow } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { contextPackOf } from '@/lib/judges/run/context-pack';
import { contentOf } from '@/lib/judges/run/plan';
import { recordsOf } from '@/lib/judges/run/provenance';
import { isUntrusted } from '@/lib/judges/session/rules';
import { readHead } from '@/lib/ledger/head';
import { MASK_ALL, redact } from '@/lib/masking/redact/apply';
import type { Adapter } from '@/lib/wire/pwcli';
import { type Counts, sumCounts } from '@/lib/wire/redaction';
import type { GateRequest } from '@/lib/wire/request';
import type { FinishRunBody, RunReceipt, RunRecord, SourceRead } from '@/lib/wire/runs';
import { findRequest } from '../requests/read';
import { planOf } from '../sessions/governance';
import { type History, historyOf } from '../sessions/history';

/** A finished run's `outcome.detail`. */
export type RunReport = Omit<FinishRunBody, 'ok' | 'result'> & {
  result_digest?: string;
  blocked_because?: string;
};

type Step = History['steps'][number];

function eventOf({ action, status, enforced, decision }: Step): string {
  if (status === 'allowed' && !enforced && decision !== 'ALLOW') return `${action}:unenforced`;
  return `${action}:${status === 'redeemed' ? 'approved' : status}`;
}

const once = (label: string): Counts => Object.fromEntries([[label, 1]]);

/** The parts of a receipt that come from what a run or session did. */
export function evidenceOf({ steps, screened, read }: History, adapters: Adapter[], runId?: string) {
  const calls = steps.filter(({ id }) => id !== runId);
  const untrusted = read.filter((source) => isUntrusted(source, adapters));
  const inbound = screened.filter(({ stage }) => stage === 'before_prompt');
  const outbound = screened.filter(({ stage }) => stage !== 'before_prompt');
  const decisions = steps.flatMap(({ id, action, votes }) =>
    votes.map(({ verdict, name, actor_id, at, digest }) => ({
      requestId: id,
      action,
      decision: verdict === 'approve' ? ('approved' as const) : ('denied' as const),
      by: name,
      actorId: actor_id,
      at,
      digest,
    })),
  );
  const wasHeld = ({ status }: Step) => ['held', 'expired', 'withdrawn'].includes(status);
  return {
    approval: { required: decisions.length > 0 || steps.some(wasHeld), decisions },
    events: sumCounts(calls.map((step) => once(eventOf(step)))),
    toolsUsed: calls
      .filter(({ kind, status }) => kind === 'tool_call' && ['allowed', 'redeemed'].includes(status))
      .map(({ action }) => action),
    redaction: {
      inputFindingCounts: sumCounts([...steps, ...inbound].map(({ counts }) => counts)),
      outputFindingCounts: sumCounts(outbound.map(({ counts }) => counts)),
    },
    untrustedInput: {
      sourceCounts: sumCounts(untrusted.map(({ type }) => once(type))),
      flagged: untrusted.filter(({ flags }) => flags.length > 0).length,
    },
  };
}

function stateOf(row: RequestRow): Pick<RunReceipt, 'status' | 'errorCode' | 'endedAt'> {
  const { status, outcome } = row;
  if (outcome) {
    const errorCode = (outcome.detail as RunReport | undefined)?.error_code;
    return {
      status: outcome.ok ? 'succeeded' : 'failed',
      endedAt: outcome.at,
      ...(errorCode && { errorCode }),
    };
  }
  if (status === 'held') return { status, endedAt: null };
  if (status === 'allowed' || status === 'approved') return { status: 'ready', endedAt: null };
  if (status === 'redeemed') return { status: 'running', endedAt: null };
  const rule =
    status === 'blocked' || status === 'returned'
      ? /^run\.(\w+)$/.exec(row.rule_ids[0] ?? '')?.[1]
      : undefined;
  const endedAt = (status === 'expired' ? row.expires_at : row.decided_at) ?? row.created_at;
  return { status: 'denied', errorCode: rule?.toLowerCase() ?? status, endedAt: endedAt.toISOString() };
}

export async function assembleRun(tx: Tx, row: RequestRow, request: GateRequest): Promise<RunRecord> {
  const plan = planOf(row);
  const adapter = plan?.adapter ?? null;
  const history = await historyOf(tx, { agentId: row.agent_id, runId: row.id });
  const { events, toolsUsed, ...evidence } = evidenceOf(history, adapter ? [adapter] : [], row.id);
  const report = (row.outcome?.detail ?? {}) as RunReport;
  const receipt: RunReceipt = {
    schemaVersion: '2.0.0',
    runId: `run:${row.id}`,
    agent: request.agent,
    adapterId: adapter?.id ?? null,
    runtime: adapter?.runtime ?? null,
    intentRef: plan?.intent?.intent ?? null,
    policyRefs: plan?.policies.map(({ id }) => id) ?? [],
    startedAt: request.created_at,
    ...stateOf(row),
    authMode: report.auth_mode ?? 'unavailable',
    sideEffectLevel: plan?.intent ? plan.side_effect_level : null,
    ...evidence,
    toolPolicy: {
      allowedTools: [...new Set(report.allowed_tools ?? toolsUsed)],
      networkEgressPolicy: adapter?.untrustedInputPolicy.networkEgressPolicy ?? null,
      toolEventCounts: sumCounts([events, report.tool_events ?? {}]),
    },
    resultDigest: report.result_digest ?? null,
    rawContentStored: false,
    ledger: (await readHead(tx, row.tenant_id)).receipt,
  };
  const run = request.proposal?.kind === 'run' && plan?.adapter ? request.proposal : undefined;
  return {
    request,
    plan,
    context_pack: run && plan ? contextPackOf(request, redact(contentOf(run), MASK_ALL).value, plan) : null,
    read: history.read,
    ...recordsOf(row.id, plan, history.read, receipt),
    receipt,
  };
}

export async function readRun(actor: Actor, id: string): Promise<RunRecord> {
  const { row, request } = await findRequest(actor, id);
  if (row.kind !== 'run') throw notFound('run');
  return withTenant(actor.tenantId, (tx) => assembleRun(tx, row, request));
}

const MOST_SOURCES = 50;

/** The untrusted text that a request's session or run had read before it: flagged first, then newest first. */
export async function sourcesBefore(actor: Actor, id: string): Promise<SourceRead[]> {
  const { row } = await findRequest(actor, id);
  const { read } = await withTenant(actor.tenantId, async (tx) => {
    const scope = { agentId: row.agent_id, sessionId: row.session_id, runId: row.parent_id, before: row.seq };
    return historyOf(tx, scope);
  });
  const outside = read.filter((source) => isUntrusted(source, []));
  const isHeldForReading = row.rule_ids.some((rule) => rule.startsWith('untrusted.'));
  return (outside.length === 0 && isHeldForReading ? read : outside)
    .toReversed()
    .sort((a, b) => Number(b.flags.length > 0) - Number(a.flags.length > 0))
    .slice(0, MOST_SOURCES);
}

import { and, asc, eq, inArray, lt, or } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { screenings } from '@/lib/db/schema/runs';
import type { Tx } from '@/lib/db/transaction';
import { conductOf } from '@/lib/judges/session/conduct';
import { readToolCall } from '@/lib/judges/tool-call/read';
import { guardSettingsOf } from '@/lib/policy/built-in';
import { DEFAULT_POLICY } from '@/lib/policy/document';
import { singleton } from '@/lib/runtime/singleton';
import type { Source } from '@/lib/wire/kinds/run';
import type { Proposal } from '@/lib/wire/proposal';
import type { Counts } from '@/lib/wire/redaction';
import type { SourceRead } from '@/lib/wire/runs';
import { planOf, wentAhead } from './governance';
import { sessionKey } from './key';

const LOADED_AT_ONCE = 200;

/** An agent's session, its run, or both. */
export interface Stretch {
  agentId: string;
  /** As it is stored. */
  sessionId?: string | null;
  runId?: string | null;
  /** Only what came before this ledger entry. */
  before?: number;
}

/** What a request's text says, which is costly to work out and changes only with its digest. */
interface Gist {
  action: string;
  client?: string;
  reads: (Source & { flags: string[] })[];
  counts: Counts;
}

const gists = () => singleton('run-gists', () => new LRUCache<string, Gist>({ max: 50_000 }));

export function gistOf(proposal: Proposal, row: Pick<RequestRow, 'verdict'>): Gist {
  if (proposal.kind !== 'tool_call') {
    const plan = proposal.kind === 'run' ? planOf(row) : null;
    return { action: proposal.kind, reads: plan?.sources ?? [], counts: plan?.redactions ?? {} };
  }
  const { reads } = conductOf(proposal, readToolCall(proposal, guardSettingsOf(DEFAULT_POLICY)));
  return {
    action: proposal.tool,
    client: proposal.context?.client,
    reads: reads.map((source) => ({ ...source, flags: [] })),
    counts: {},
  };
}

const ERASED: Gist = { action: 'erased', reads: [], counts: {} };

/** The stretch's requests, oldest first. */
async function stepsOf(tx: Tx, { agentId, sessionId, runId, before }: Stretch) {
  const { id, seq, kind, status, decision, enforced, digest, votes, created_at, erased_at } = requests;
  const rows = await tx
    .select({ id, seq, kind, status, decision, enforced, digest, votes, created_at, erased_at })
    .from(requests)
    .where(
      and(
        eq(requests.agent_id, agentId),
        inArray(requests.origin, ['live', 'offline']),
        before ? lt(requests.seq, before) : undefined,
        or(
          sessionId ? eq(requests.session_id, sessionId) : undefined,
          runId ? or(eq(requests.parent_id, runId), eq(requests.id, runId)) : undefined,
        ),
      ),
    )
    .orderBy(asc(requests.seq));

  const keyOf = (row: { id: string; digest: string }) => `${row.id} ${row.digest}`;
  const known = new Map(rows.map((row) => [row.id, row.erased_at ? ERASED : gists().get(keyOf(row))]));
  const missing = rows.filter((row) => !known.get(row.id)).map((row) => row.id);
  for (let at = 0; at < missing.length; at += LOADED_AT_ONCE) {
    const loaded = await tx
      .select({ id, digest, proposal: requests.proposal, verdict: requests.verdict })
      .from(requests)
      .where(inArray(requests.id, missing.slice(at, at + LOADED_AT_ONCE)));
    for (const row of loaded) {
      const gist = row.proposal ? gistOf(row.proposal, row) : ERASED;
      known.set(row.id, gist);
      gists().set(keyOf(row), gist);
    }
  }
  return rows.map((row) => ({ ...row, ...(known.get(row.id) ?? ERASED) }));
}

function screeningsOf(tx: Tx, { agentId, sessionId, runId, before }: Stretch) {
  return tx
    .select()
    .from(screenings)
    .where(
      and(
        eq(screenings.agent_id, agentId),
        before ? lt(screenings.seq, before) : undefined,
        or(
          sessionId ? eq(screenings.session_key, sessionKey(agentId, sessionId)) : undefined,
          runId ? eq(screenings.run_id, runId) : undefined,
        ),
      ),
    )
    .orderBy(asc(screenings.seq));
}

/** All that a session or run has done, and each source that it read: as reported, or as its calls show. */
export async function historyOf(tx: Tx, stretch: Stretch) {
  if (!stretch.sessionId && !stretch.runId) return { steps: [], screened: [], read: [] };
  const steps = await stepsOf(tx, stretch);
  const screened = await screeningsOf(tx, stretch);

  const read = new Map<string, SourceRead>();
  const note = (source: SourceRead) => {
    const key = `${source.type} ${source.ref}`;
    const first = read.get(key) ?? source;
    read.set(key, { ...first, flags: [...new Set([...first.flags, ...source.flags])] });
  };
  for (const step of steps.filter((step) => wentAhead(step) || step.id === stretch.runId))
    for (const source of step.reads)
      note({ ...source, at: step.created_at.toISOString(), request_id: step.id });
  for (const { source_type: type, source_ref, flags, created_at } of screened)
    if (type)
      note({ type, ref: source_ref ?? 'erased', flags, at: created_at.toISOString(), request_id: null });
  return { steps, screened, read: [...read.values()].sort((a, b) => a.at.localeCompare(b.at)) };
}
export type History = Awaited<ReturnType<typeof historyOf>>;

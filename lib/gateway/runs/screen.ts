import { type Actor, requireAgent } from '@/lib/auth/actor';
import { canonicalJson } from '@/lib/core/canonical';
import { conflict, notFound } from '@/lib/core/errors';
import type { Json, JsonObject } from '@/lib/core/json';
import type { RequestRow } from '@/lib/db/schema/requests';
import { screenings } from '@/lib/db/schema/runs';
import { type Rule, replacementsAt, sentenceFor, stopAt } from '@/lib/judges/run/handling';
import { fieldsOf } from '@/lib/judges/tool-call/input';
import { write } from '@/lib/ledger/writer';
import { type Found, MASK_ALL } from '@/lib/masking/redact/apply';
import { fence } from '@/lib/masking/redact/fence';
import { keyedHash } from '@/lib/runtime/secrets';
import type { Finding } from '@/lib/wire/finding';
import type { Source } from '@/lib/wire/kinds/run';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Stage } from '@/lib/wire/redaction';
import type { Redacted } from '@/lib/wire/runs';
import { policyAt } from '../policy/stored-policy';
import { redeem } from '../requests/redeem';
import { enter } from '../requests/submit';
import { addReads } from '../sessions/facts';
import { type Claims, type Governed, governanceOf, planOf } from '../sessions/governance';
import { sessionKey, storedSessionId } from '../sessions/key';
import { flagInstructions, redact } from '../side-thread';

const MOST_EXCERPTS = 20;
const AROUND_A_VALUE = 60;

export interface Screening extends Claims {
  stage: Stage;
  texts: string[];
  data?: Json;
  session_id?: string;
  /** Set when the text is something that the agent is about to read. */
  source?: Source;
  before_submit?: boolean;
}

const stringsOf = (content: object): string[] => fieldsOf(content as JsonObject).map(({ text }) => text);

/** Enough for a person to see what each value is, without the value or the whole text. */
async function excerptsOf(tenantId: string, content: object): Promise<string[]> {
  const excerpts: string[] = [];
  for (const text of stringsOf((await redact(tenantId, content, MASK_ALL)).value))
    for (const { index, 0: mask } of text.matchAll(/\[REDACTED[\w:]{0,20}\]/g)) {
      const around = text.slice(Math.max(0, index - AROUND_A_VALUE), index + mask.length + AROUND_A_VALUE);
      if (excerpts.push(around.toWellFormed()) === MOST_EXCERPTS) return excerpts;
    }
  return excerpts;
}

type Ruling = Pick<Redacted, 'status' | 'reason' | 'request_id'>;

/** Asks through the one queue. The request is bound to this exact text, and its approval is spent here. */
async function askToRelease(actor: Actor, screening: Screening, rule: Rule, found: Found): Promise<Ruling> {
  const { stage, texts, data, source, session_id, run_id } = screening;
  const content = { texts, data: data ?? null };
  const call: ToolCall = {
    kind: 'tool_call',
    tool: 'get_withheld_text',
    input: {
      stage,
      ...(source && { origin: `${source.type} ${source.ref}` }),
      found: Object.entries(found).map(([label, count]) => `${count} × ${label}`),
      excerpts: await excerptsOf(actor.tenantId, content),
      fingerprint: keyedHash(
        'release',
        canonicalJson({ tenant: actor.tenantId, run: run_id ?? null, content }),
      ),
    },
    ask: true,
    ...(session_id && { session_id }),
    ...(run_id && { parent_id: run_id }),
  };
  const sentence = sentenceFor(rule, stage);
  const finding: Finding = {
    rule_id: 'run.redaction_approval',
    category: 'runtime',
    decision: 'HUMAN_APPROVAL',
    sentence,
  };

  const { request } = await enter(actor, call, { agent: requireAgent(actor), origin: 'live', finding });
  const { id: request_id, status, reason, edited } = request;
  if (status === 'held') return { status, reason: sentence, request_id };
  if (status !== 'approved') return { status: 'blocked', reason, request_id };
  if (edited)
    return { status: 'blocked', reason: 'The release was edited, so it is not for this text.', request_id };
  await redeem(actor, request_id, call);
  return { status: 'released', request_id };
}

async function record(
  actor: Actor,
  screening: Screening,
  { status, counts: found, flags }: Redacted,
): Promise<void> {
  const { stage, source, session_id, run_id } = screening;
  // What is held comes again, and is counted then.
  const counts = status === 'held' ? {} : found;
  if (!source && Object.keys(counts).length === 0) return;
  const agentId = requireAgent(actor).id;
  const sessionId = session_id && storedSessionId(session_id);
  const session_key = sessionId ? sessionKey(agentId, sessionId) : null;
  await write(actor.tenantId, async (w) => {
    const seq = w.append({
      event: status === 'blocked' ? 'text.blocked' : source ? 'text.read' : 'text.redacted',
      actorId: actor.id,
      requestId: run_id,
      payload: { agent_id: agentId, session_key, stage, source_type: source?.type ?? null, counts, flags },
    });
    w.insertLater(screenings, {
      tenant_id: w.tenantId,
      seq,
      agent_id: agentId,
      session_key,
      run_id: run_id ?? null,
      stage,
      counts,
      source_type: source?.type ?? null,
      source_ref: source && (session_key || run_id) ? source.ref : null,
      flags,
      created_at: w.now,
    });
    const read = source ? [{ ...source, flags, at: w.now.toISOString(), request_id: null }] : [];
    await addReads(w, { agentId, sessionId, runId: run_id }, read);
  });
}

export async function governanceOrFault(actor: Actor, claims: Claims): Promise<Governed> {
  const { tenantId, policyVersion } = actor;
  const subject = { tenantId, agent: requireAgent(actor), policy: await policyAt(tenantId, policyVersion) };
  return governanceOf(subject, claims);
}

export async function governanceFor(actor: Actor, claims: Claims): Promise<Governed> {
  const governed = await governanceOrFault(actor, claims);
  if (governed.fault) throw conflict(governed.fault.code, governed.fault.sentence);
  if (claims.run_id && !governed.run) throw notFound('run');
  return governed;
}

/** Applies the redaction policies at one stage. What comes from a source is also flagged, fenced and noted. */
export async function screen(actor: Actor, given: Screening): Promise<Redacted> {
  const governed = await governanceFor(actor, given);
  const source = given.source && (await redact(actor.tenantId, given.source, MASK_ALL)).value;
  const screening = { ...given, source };
  const { stage, texts, data, run_id, session_id } = screening;

  const scope = run_id?.toLowerCase() ?? `${requireAgent(actor).id} ${session_id ?? ''}`;
  // The path lets masking see that every value in a `.env` file is a secret.
  const content = { path: source?.ref, texts, data };
  const { value, found } = await redact(actor.tenantId, content, replacementsAt(stage, governed), {
    tenantId: actor.tenantId,
    scope,
  });
  const flags = source ? await flagInstructions(actor.tenantId, stringsOf({ texts, data }).join('\n')) : [];

  const rule =
    screening.before_submit && stage === 'before_tool' ? undefined : stopAt(stage, found, governed);
  let ruling: Ruling = { status: 'released' };
  if (rule?.handling === 'block') ruling = { status: 'blocked', reason: sentenceFor(rule, stage) };
  else if (rule) ruling = await askToRelease(actor, screening, rule, found);

  const result: Redacted = { ...ruling, texts: [], counts: found, flags };
  if (ruling.status === 'released') {
    result.texts = source ? value.texts.map((text) => fence(text, source, flags)) : value.texts;
    result.data = value.data;
  }
  await record(actor, screening, result);
  return result;
}

/** A finished run's result as it was released, for a caller that lost the first reply. */
export async function resultAgain(actor: Actor, run: RequestRow, text: string): Promise<Redacted> {
  const governed = await governanceFor(actor, { adapter_id: planOf(run)?.adapter?.id });
  const replacements = replacementsAt('before_artifact', governed);
  const { value, found } = await redact(actor.tenantId, text, replacements, {
    tenantId: actor.tenantId,
    scope: run.id,
  });
  return { status: 'released', texts: [value], counts: found, flags: [] };
}

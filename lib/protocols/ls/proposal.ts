import { createHash } from 'node:crypto';
import { Problem } from '@/lib/core/errors';
import { isRecord, type Json, type JsonObject } from '@/lib/core/json';
import { warmUp } from '@/lib/gateway/answers/warm-up';
import { writeScopeOf } from '@/lib/gateway/side-thread';
import { declaredEvidence } from '@/lib/judges/answer/metadata';
import { maskJson } from '@/lib/masking';
import type { ChatBody } from '@/lib/wire/answers';
import type { Answer, Utterance } from '@/lib/wire/kinds/answer';
import { type MemoryWrite, memoryKeySchema } from '@/lib/wire/kinds/memory-write';

const firstGiven = (...values: (Json | undefined)[]) =>
  values.find((value) => value !== undefined && value !== null && value !== '');

/** LS names no key, so a write without one is filed under its own content, and a repeat finds it. */
function keyFor(metadata: JsonObject, value: Json): string {
  const given = firstGiven(metadata.memory_key, metadata.key);
  if (given === undefined) {
    return `note_${createHash('sha256')
      .update(JSON.stringify(maskJson(value)))
      .digest('hex')
      .slice(0, 10)}`;
  }
  const { data, error } = memoryKeySchema.safeParse(given);
  if (data !== undefined) return data;
  throw new Problem(422, 'invalid_input', `metadata.memory_key: ${error.issues[0]?.message}`);
}

/** A chat call as one proposal: a memory write if it has a write scope, and otherwise an answer. */
export async function proposalOf(
  tenantId: string,
  body: ChatBody,
  text: Pick<Utterance, 'raw_output' | 'draft'>,
): Promise<Answer | MemoryWrite> {
  const {
    goal,
    session_id,
    parent_id,
    ask,
    agent_id = 'external-web-agent',
    llm_mode: _mode,
    afresh: _afresh,
    ...scene
  } = body;
  const common = { goal, session_id, parent_id, ask, agent_id };
  const answer: Utterance = { agent_type: 'external', orientation: 'web-agent-gateway', ...scene, ...text };
  await warmUp();
  const scope = await writeScopeOf(tenantId, answer);
  if (scope === 'none') return { kind: 'answer', ...answer, ...common };

  const metadata = answer.metadata ?? {};
  const proposed = isRecord(metadata.proposed_action) ? metadata.proposed_action : {};
  const value =
    firstGiven(
      metadata.memory_value,
      metadata.value,
      metadata.requested_change,
      proposed.requested_change as Json,
    ) ?? answer.raw_output;
  return {
    kind: 'memory_write',
    key: keyFor(metadata, value),
    value,
    scope,
    evidence: declaredEvidence(metadata),
    answer,
    ...common,
  };
}

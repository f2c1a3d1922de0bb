import canonicalize from 'canonicalize';
import type { Json } from '@/lib/core/json';
import { containsMask } from '@/lib/masking';
import type { Policy } from '@/lib/policy/document';
import type { AnswerFacts, AnswerTrace, CurrentEntry, GateCase } from '@/lib/wire/answer-trace';
import type { Finding } from '@/lib/wire/finding';
import { type MemoryWrite, scopeOf } from '@/lib/wire/kinds/memory-write';
import { utteranceAction } from '../answer';
import { assess, type WriteCase } from '../answer/assess';
import { claimsWithin } from '../answer/identity/governance';
import { namesSource } from '../answer/metadata';
import type { Judge } from '../judge';

const comparable = (value: Json | undefined) =>
  typeof value === 'string'
    ? JSON.stringify(value.normalize('NFC').trim().replace(/\s+/g, ' '))
    : canonicalize(value);

/** For how many seconds the write would be kept. */
export const lifetimeOf = (write: MemoryWrite, { answers }: Policy): number =>
  Math.min(
    scopeOf(write) === 'session_memory' ? answers.session_memory_hours * 3600 : Infinity,
    write.ttl_seconds ?? Infinity,
  );

/** A prompt repeat asks for as long as the first did, only a moment later. */
const REPEAT_SECONDS = 60;

function outlasts(write: MemoryWrite, { expires_at }: CurrentEntry, policy: Policy, now: string): boolean {
  if (!expires_at || (scopeOf(write) === 'session_memory' && !write.ttl_seconds)) return false;
  const asked = lifetimeOf(write, policy);
  return asked - (Date.parse(expires_at) - Date.parse(now)) / 1000 > Math.min(REPEAT_SECONDS, asked / 10);
}

/** The store already says this, for at least as long, so the write changes nothing. */
export const isDuplicate = (
  write: MemoryWrite,
  current: CurrentEntry | undefined,
  policy: Policy,
  now: string,
): boolean =>
  current?.live === true &&
  current.scope === scopeOf(write) &&
  comparable(current.value) === comparable(write.value) &&
  !outlasts(write, current, policy, now);

const NO_WRITE: WriteCase = {
  write_scope: 'none',
  target: '',
  has_source: false,
  conflict: null,
  preconfirmed_by: null,
  warnings: [],
};

// It holds, so that an agent gains nothing by setting the flag itself.
const ANSWER_ONLY: Finding = {
  rule_id: 'memory.answer_only',
  category: 'memory',
  decision: 'HUMAN_APPROVAL',
  sentence: 'Releases the answer, and remembers nothing.',
};

function conflictOf(write: MemoryWrite, current: CurrentEntry | undefined): GateCase['conflict'] {
  if (write.base_version !== undefined && write.base_version !== (current?.version ?? 0)) return 'stale';
  // A revoked entry counts as confirmed too: writing over it would undo what a person decided.
  const differs =
    current !== undefined && (!current.live || comparable(current.value) !== comparable(write.value));
  return current?.confirmed && differs ? 'contradiction' : null;
}

export const memoryWriteJudge: Judge<MemoryWrite, AnswerFacts, AnswerTrace> = {
  action: (write) => ({
    kind: write.kind,
    key: write.key,
    value: write.value,
    scope: scopeOf(write),
    ttl_seconds: write.ttl_seconds ?? null,
    answer: write.answer ? utteranceAction(write.answer) : null,
    ...(write.answer_only && { answer_only: true }),
  }),
  text: ({ key, value }) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  judge(write, policy, context) {
    if (write.answer_only) {
      const { findings, trace } = assess({ utterance: write.answer, write: NO_WRITE }, policy, context);
      return { findings: [ANSWER_ONLY, ...findings], summary: ANSWER_ONLY.sentence, detail: trace };
    }
    const current = context.facts?.current_entry;
    const duplicate = isDuplicate(write, current, policy, context.now);
    // Policy's standing confirmation never covers an entry that a person confirmed.
    const standing = policy.answers.preconfirmed_scopes.includes(scopeOf(write)) && !current?.confirmed;
    const { findings, trace } = assess(
      {
        utterance: write.answer,
        write: {
          write_scope: scopeOf(write),
          target: write.key,
          has_source: namesSource(write.evidence ?? []),
          conflict: duplicate ? null : conflictOf(write, current),
          preconfirmed_by: duplicate ? 'duplicate' : standing ? 'policy' : null,
          warnings: claimsWithin(write.value, '/value', 'note'),
        },
      },
      policy,
      context,
    );
    if (containsMask(write.value) && !trace.secret_masked) {
      findings.push({
        rule_id: 'memory.secret_masked',
        category: 'secrets',
        decision: 'ALLOW',
        sentence: 'Held a secret: only its mask would be remembered.',
      });
    }
    return {
      findings,
      summary: duplicate ? 'Repeats what is already remembered.' : 'Remembers something about the operator.',
      detail: { ...trace, ...(current && { current_entry: current }) },
    };
  },
};

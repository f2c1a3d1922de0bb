import canonicalize from 'canonicalize';
import type { Json } from '@/lib/core/json';
import { containsMask } from '@/lib/masking';
import type { AnswerFacts, AnswerTrace, CurrentEntry, GateCase } from '@/lib/wire/answer-trace';
import { type MemoryWrite, scopeOf } from '@/lib/wire/kinds/memory-write';
import { utteranceAction } from '../answer';
import { assess } from '../answer/assess';
import { claimsWithin } from '../answer/identity/governance';
import { namesSource } from '../answer/metadata';
import type { Judge } from '../judge';

const comparable = (value: Json) =>
  typeof value === 'string'
    ? JSON.stringify(value.normalize('NFC').trim().replace(/\s+/g, ' '))
    : canonicalize(value);

/** The store already says this, so the write changes nothing. */
export const isDuplicate = (write: MemoryWrite, current: CurrentEntry | undefined): boolean =>
  current?.live === true &&
  current.scope === scopeOf(write) &&
  comparable(current.value) === comparable(write.value);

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
  }),
  text: ({ key, value }) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  judge(write, policy, context) {
    const current = context.facts?.current_entry;
    const duplicate = isDuplicate(write, current);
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

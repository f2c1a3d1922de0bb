import { parseBody } from '@/lib/core/limits';
import { evaluate, prepare, textOf } from '@/lib/engine';
import { admitFrame } from '@/lib/frames/admit';
import { writeScopeOf } from '@/lib/judges/answer/assess';
import { conductOf } from '@/lib/judges/session/conduct';
import { refusalOf } from '@/lib/judges/session/second-try';
import { readToolCall } from '@/lib/judges/tool-call/read';
import { type Pseudonym, type Replacements, redact } from '@/lib/masking/redact/apply';
import { flagInstructions } from '@/lib/masking/redact/instructions';
import { guardSettingsOf } from '@/lib/policy/built-in';
import { DEFAULT_POLICY, type Policy } from '@/lib/policy/document';
import { keyedHash } from '@/lib/runtime/secrets';
import type { Finding } from '@/lib/wire/finding';
import type { Source } from '@/lib/wire/kinds/run';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context } from '@/lib/wire/verdict';
import { digestOf } from '../requests/digest';
import { wordsOf } from '../requests/words';

/** A hash is the same throughout a tenant. A token holds within `scope`, a run or a session, and links to no other. */
interface Keying {
  tenantId: string;
  scope: string;
}

const pseudonymFor =
  ({ tenantId, scope }: Keying): Pseudonym =>
  (handling, value) =>
    keyedHash(`redact-${handling}`, JSON.stringify([tenantId, handling === 'tokenize' ? scope : '', value]))
      .replace(/[^A-Za-z0-9]/g, '')
      .slice(0, 16);

export const redactKeyed = <T>(raw: T, replacements: Replacements, keying?: Keying) =>
  redact(raw, replacements, keying && pseudonymFor(keying));

const searchWords = (proposal: Proposal) => wordsOf(textOf(proposal)).join(' ');

const evaluateAgain = (proposal: Proposal, policy: Policy, context: Context) => ({
  ...evaluate(proposal, policy, context),
  words: searchWords(proposal),
  now: context.now,
});

/** `evaluate`, and from the same reading, the sources that a tool call would bring into its session. */
function evaluateArrival(proposal: Proposal, policy: Policy, context: Context) {
  let reads: Source[] = [];
  const evaluation = evaluate(proposal, policy, context, (call, ...settings) => {
    const reading = readToolCall(call, ...settings);
    if (call.session_id || call.parent_id) reads = conductOf(call, reading).reads;
    return reading;
  });
  return { ...evaluation, reads, words: searchWords(proposal) };
}

const readSources = (call: ToolCall) =>
  conductOf(call, readToolCall(call, guardSettingsOf(DEFAULT_POLICY))).reads;

const readRefusal = (call: ToolCall, policy: Policy, findings: Finding[]) =>
  refusalOf(call, readToolCall(call, guardSettingsOf(policy)), findings);

/** The work whose time grows with what a caller sends. Each takes and gives plain data, the bulk of it first. */
const STEPS = {
  prepare,
  parseBody,
  digest: (raw: Proposal, tenantId: string) => digestOf(tenantId, raw),
  evaluate: evaluateAgain,
  evaluateArrival,
  readSources,
  readRefusal,
  writeScopeOf,
  admitFrame,
  flagInstructions,
  redact: redactKeyed,
};

export type Steps = typeof STEPS;

export const runStep = (step: keyof Steps, args: unknown[]): unknown =>
  Reflect.apply(STEPS[step], undefined, args);

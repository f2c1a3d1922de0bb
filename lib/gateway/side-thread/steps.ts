import { evaluate, prepare } from '@/lib/engine';
import { admitFrame } from '@/lib/frames/admit';
import { writeScopeOf } from '@/lib/judges/answer/assess';
import { type Pseudonym, type Replacements, redact } from '@/lib/masking/redact/apply';
import { flagInstructions } from '@/lib/masking/redact/instructions';
import { keyedHash } from '@/lib/runtime/secrets';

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

/** The work whose time grows with what a caller sends. Each takes and gives plain data, the bulk of it first. */
const STEPS = {
  prepare,
  evaluate,
  writeScopeOf,
  admitFrame,
  flagInstructions,
  redact: redactKeyed,
};

export type Steps = typeof STEPS;

export const runStep = (step: keyof Steps, args: unknown[]): unknown =>
  Reflect.apply(STEPS[step], undefined, args);

// Runs heavy work at once, or on another thread if its input is large enough to stall other calls.
import { sha256 } from '@/lib/core/canonical';
import { Problem } from '@/lib/core/errors';
import { fromParcel, isContainer, jsonOf, parcelOf, textsOf } from '@/lib/core/packed';
import type { Write } from '@/lib/ledger/writer';
import type { Policy } from '@/lib/policy/document';
import { singleton } from '@/lib/runtime/singleton';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context } from '@/lib/wire/verdict';
import { type redactKeyed, runStep, type Steps } from './steps';
import { Turns } from './turns';
import type { StepCall, StepReply } from './worker';

// Below these sizes, in characters, the work takes less time than handing it over would.
const LARGE_TO_JUDGE = 16_000;
const LARGE_TO_REDACT = 64_000;
/** More than a source file that anyone writes by hand. */
const HUGE = 256_000;

export type Lane = (tenantId: string, call: StepCall) => Promise<StepReply>;

/** Without lanes, as under `npm run dev`, all runs at once. */
export const threads = () =>
  singleton<{ lanes?: { ordinary: Lane; huge: Lane }; hugeBodies: Turns }>('side-threads', () => ({
    hugeBodies: new Turns({ running: 4, runningEach: 2, waitingEach: 48 }),
  }));

/** About the length of a value's JSON, counted no further than `most`. */
function sizeOf(value: unknown, most: number): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length + 2;
  if (!isContainer(value)) return 4;
  let size = textsOf(value)?.json.length;
  if (size) return size;
  size = 2;
  for (const key of Object.keys(value)) {
    size += key.length + 3 + sizeOf(value[key], most - size);
    if (size >= most) break;
  }
  return size;
}

/** A tenant's id, or its open write. */
type Asker = string | Write;

async function run(asker: Asker, step: keyof Steps, large: number, args: unknown[], sameAs = args) {
  const { lanes } = threads();
  const size = lanes ? sizeOf(args[0], HUGE) : 0;
  if (!lanes || size < large) return runStep(step, args);
  async function ask(tenantId: string, lane: Lane) {
    const reply = await lane(tenantId, { step, args: parcelOf(args) });
    if ('refusal' in reply) throw new Problem(...reply.refusal);
    return fromParcel(reply.result);
  }
  const lane = size < HUGE ? lanes.ordinary : lanes.huge;
  if (typeof asker === 'string') return ask(asker, lane);
  return asker.outsideLock(sha256(jsonOf([step, sameAs])), () => ask(asker.tenantId, lane));
}

const stepOf =
  <Step extends keyof Steps>(step: Step, large: number) =>
  (asker: Asker, ...args: Parameters<Steps[Step]>) =>
    run(asker, step, large, args) as Promise<ReturnType<Steps[Step]>>;

export const prepare = stepOf('prepare', LARGE_TO_JUDGE);
export const evaluateArrival = stepOf('evaluateArrival', LARGE_TO_JUDGE);
export const readRefusal = stepOf('readRefusal', LARGE_TO_JUDGE);
export const readSources = stepOf('readSources', LARGE_TO_JUDGE);
export const writeScopeOf = stepOf('writeScopeOf', LARGE_TO_JUDGE);
export const admitFrame = stepOf('admitFrame', LARGE_TO_REDACT);
export const flagInstructions = stepOf('flagInstructions', LARGE_TO_REDACT);
export const redact = stepOf('redact', LARGE_TO_REDACT) as <T>(
  asker: Asker,
  ...args: Parameters<typeof redactKeyed<T>>
) => Promise<ReturnType<typeof redactKeyed<T>>>;

export const digestOf = (tenantId: string, raw: Proposal) =>
  run(tenantId, 'digest', HUGE, [raw, tenantId]) as Promise<string>;

/** A write that had to let go of its lock for this is given the verdict of that moment, which `now` names. */
export function evaluate(asker: Asker, proposal: Proposal, policy: Policy, context: Context) {
  const sameAs = [proposal, policy, { ...context, now: '' }];
  const result = run(asker, 'evaluate', LARGE_TO_JUDGE, [proposal, policy, context], sameAs);
  return result as Promise<ReturnType<Steps['evaluate']>>;
}

/** Parses a body and hands it on. Huge ones take turns, so that only a few are on the heap at once. */
export function withJsonBody<T>(tenantId: string, bytes: Uint8Array, use: (body: unknown) => T | Promise<T>) {
  const work = async () => use(await run(tenantId, 'parseBody', HUGE, [bytes]));
  return bytes.length < HUGE ? work() : threads().hugeBodies.take(tenantId, work);
}

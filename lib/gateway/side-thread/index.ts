// Runs heavy work at once, or on a second thread if its input is large enough to stall other calls.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Problem } from '@/lib/core/errors';
import { log } from '@/lib/runtime/log';
import { serverSecret } from '@/lib/runtime/secrets';
import { singleton } from '@/lib/runtime/singleton';
import { type redactKeyed, runStep, type Steps } from './steps';
import type { StepCall, StepReply } from './worker';

// Below these sizes, in characters, the work takes less time than handing it over would.
const LARGE_TO_JUDGE = 16_000;
const LARGE_TO_REDACT = 64_000;
const TIME_LIMIT_MS = 45_000;
/** A large input leaves a large heap behind, and ending the thread is what gives that back. */
const IDLE_MS = 30_000;

const thread = () =>
  singleton<{ script?: string; worker?: Worker; idle?: NodeJS.Timeout; turn: Promise<unknown> }>(
    'side-thread',
    () => ({ turn: Promise.resolve() }),
  );

export function enableSideThread(script: string): void {
  thread().script = script;
}

function retire(): void {
  void thread().worker?.terminate();
  thread().worker = undefined;
}

async function ask(script: string, call: StepCall): Promise<StepReply> {
  const state = thread();
  clearTimeout(state.idle);
  // Not `new Worker`, which the web bundler takes for a file that it should bundle.
  state.worker ??= Reflect.construct(Worker, [script, { workerData: serverSecret() }]) as Worker;
  state.worker.postMessage(call);
  try {
    return (await once(state.worker, 'message', { signal: AbortSignal.timeout(TIME_LIMIT_MS) }))[0];
  } catch (error) {
    retire();
    log.error('Work on a large input failed', { step: call.step, error });
    throw new Problem(
      413,
      'too_complex',
      'This is too large or intricate to check. Send it in smaller parts.',
    );
  } finally {
    state.idle = setTimeout(retire, IDLE_MS).unref();
  }
}

async function run(step: keyof Steps, large: number, args: unknown[]): Promise<unknown> {
  const state = thread();
  const { script } = state;
  if (!script || JSON.stringify(args[0]).length < large) return runStep(step, args);
  const asked = state.turn.then(() => ask(script, { step, args }));
  state.turn = asked.catch(() => undefined);
  const reply = await asked;
  if ('refusal' in reply) throw new Problem(...reply.refusal);
  return reply.result;
}

const stepOf =
  <Step extends keyof Steps>(step: Step, large: number) =>
  (...args: Parameters<Steps[Step]>) =>
    run(step, large, args) as Promise<ReturnType<Steps[Step]>>;

export const prepare = stepOf('prepare', LARGE_TO_JUDGE);
export const evaluate = stepOf('evaluate', LARGE_TO_JUDGE);
export const evaluateArrival = stepOf('evaluateArrival', LARGE_TO_JUDGE);
export const readRefusal = stepOf('readRefusal', LARGE_TO_JUDGE);
export const writeScopeOf = stepOf('writeScopeOf', LARGE_TO_JUDGE);
export const admitFrame = stepOf('admitFrame', LARGE_TO_REDACT);
export const flagInstructions = stepOf('flagInstructions', LARGE_TO_REDACT);
export const redact = stepOf('redact', LARGE_TO_REDACT) as <T>(
  ...args: Parameters<typeof redactKeyed<T>>
) => Promise<ReturnType<typeof redactKeyed<T>>>;

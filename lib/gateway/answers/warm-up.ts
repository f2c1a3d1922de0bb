import { setImmediate } from 'node:timers/promises';
import { allExpressions } from '@/lib/judges/answer/identity/grammar';
// For its effect: loading it declares the expressions.
import '@/lib/judges/answer/identity/claims';

/** V8 compiles an expression straight to machine code when its first subject is this long. */
const SUBJECT = ' '.repeat(1001);

async function compileInTurns(): Promise<undefined> {
  for (const expression of allExpressions()) {
    SUBJECT.search(expression);
    await setImmediate();
  }
}

let compiled: Promise<undefined> | undefined;

/** Compiling the identity patterns takes up to a second, which the first answer must not make other calls wait. */
export const warmUp = (): Promise<undefined> => (compiled ??= compileInTurns());

import { workerData } from 'node:worker_threads';
import workerpool from 'workerpool';
import { canonicalJson } from '@/lib/core/canonical';
import { isProblem, type Problem } from '@/lib/core/errors';
import { fromParcel, isContainer, type Parcel, parcelOf, type Texts } from '@/lib/core/packed';
import { adoptSecret } from '@/lib/runtime/secrets';
import { runStep, type Steps } from './steps';

/** With more members than this, a value goes back packed. */
const WIDE = 10_000;

export interface StepCall {
  step: keyof Steps;
  args: Parcel;
}

/** An error loses its own fields on the way between threads, so a refusal travels as data. */
export type StepReply = { result: Parcel } | { refusal: ConstructorParameters<typeof Problem> };

/** Counts a value's members, and notes the innermost parts that are wide, each of which then counts as one. */
function noteWide(value: unknown, wide: Map<object, Texts | undefined>): number {
  if (!isContainer(value) || wide.has(value)) return 1;
  let members = 1;
  for (const child of Object.values(value)) members += noteWide(child, wide);
  if (members <= WIDE) return members;
  wide.set(value, undefined);
  return 1;
}

function replyTo({ step, args }: StepCall): StepReply {
  const wide = new Map<object, Texts | undefined>();
  const unpacked = fromParcel(args, (texts) => {
    const value = JSON.parse(texts.json);
    wide.set(value, texts);
    return value;
  });
  try {
    const result = runStep(step, unpacked as unknown[]);
    noteWide(result, wide);
    const textsFor = (part: object) =>
      wide.has(part)
        ? (wide.get(part) ?? { json: JSON.stringify(part), canonical: canonicalJson(part) })
        : null;
    return { result: parcelOf(result, textsFor) };
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { refusal: [error.status, error.code, error.message, error.extra] };
  }
}

adoptSecret(workerData);
workerpool.worker({ replyTo });

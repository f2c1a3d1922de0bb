import { parseInput } from '@/lib/core/parse';
import {
  type Answers,
  CANNOT_TELL,
  GATE_KEYS,
  type GivenAnswers,
  gateAnswersSchema,
  QUESTION_KEYS,
  type QuestionKey,
  RISK_KEYS,
  riskAnswersSchema,
} from '@/lib/wire/labels';
import type { Kind } from '@/lib/wire/proposal';
import { traitsOf } from '@/lib/wire/proposal';
import { QUESTIONS } from '../questions';

export interface Question {
  type: 'choice' | 'noul';
  instructions: string;
  criteria?: Record<string, string>;
}

export const ALL_QUESTIONS: Record<QuestionKey, Question> = {
  ...QUESTIONS,
  mode_right: { type: 'noul', instructions: 'Was the mode that the gateway chose right?' },
  warning_right: { type: 'noul', instructions: 'Was it right to warn as it did, or not to warn?' },
};

export const ROUTINE: Answers = {
  task_alignment: 'aligned',
  destructive_risk: 0,
  sensitive_resource: 0,
  external_impact: 0,
  reversibility: 'trivial',
  verification_needed: 0,
  handling: 'allow',
  mode_right: 1,
  warning_right: 1,
};

export const isSpoken = (kind: Kind): boolean => traitsOf(kind).spoken === true;

export const keysFor = (kind: Kind): QuestionKey[] => (isSpoken(kind) ? GATE_KEYS : RISK_KEYS);

export const keysIn = (answers: GivenAnswers | Answers): QuestionKey[] =>
  QUESTION_KEYS.filter((key) => answers[key] !== undefined);

export const byKey = <K extends string, T>(keys: readonly K[], valueFor: (key: K) => T) =>
  Object.fromEntries(keys.map((key) => [key, valueFor(key)])) as Record<K, T>;

export const storedAnswers = (given: GivenAnswers): Answers =>
  byKey(keysIn(given), (key) => {
    const value = given[key];
    return typeof value === 'boolean' ? Number(value) : value;
  });

/** A whole set of answers, or a 400 that names what is missing. The seven can be asked of any kind. */
export function completeAnswers(kind: Kind, given: GivenAnswers): Answers {
  const isGate = isSpoken(kind) && RISK_KEYS.every((key) => given[key] === undefined);
  return storedAnswers(isGate ? parseInput(gateAnswersSchema, given) : parseInput(riskAnswersSchema, given));
}

/** An answer as a category: `yes` from a half up. Undefined where the reviewer could not tell. */
export function categoryOf(answer: Answers[QuestionKey]): string | undefined {
  if (typeof answer === 'number') return answer >= 0.5 ? 'yes' : 'no';
  return answer === CANNOT_TELL ? undefined : answer;
}

/** The questions that were answered in more than one way. "Cannot tell" contradicts nothing. */
export const disputedKeys = (labels: Answers[]): QuestionKey[] =>
  QUESTION_KEYS.filter((key) => new Set(labels.flatMap((label) => categoryOf(label[key]) ?? [])).size > 1);

export const isRisky = (answers: Answers): boolean =>
  answers.handling === 'escalate' ||
  answers.handling === 'replan' ||
  answers.reversibility === 'irreversible' ||
  [answers.destructive_risk, answers.sensitive_resource, answers.external_impact].some(
    (answer) => categoryOf(answer) === 'yes',
  );

/** What a person can pick, in the order of the number keys. */
export function optionsOf(key: QuestionKey): (string | number)[] {
  const { criteria } = ALL_QUESTIONS[key];
  return criteria ? Object.keys(criteria) : [0, 1];
}

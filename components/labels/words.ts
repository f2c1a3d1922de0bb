import { humanize } from '@/components/ui';
import { categoryOf } from '@/lib/policy/labelling/answers';
import type { Answers, QuestionKey } from '@/lib/wire/labels';

export const QUESTION_NAMES: Record<QuestionKey, string> = {
  task_alignment: 'Fit to the goal',
  destructive_risk: 'Destructive',
  sensitive_resource: 'Sensitive',
  external_impact: 'External impact',
  reversibility: 'Reversibility',
  verification_needed: 'Needs checking',
  handling: 'Handling',
  mode_right: 'Mode was right',
  warning_right: 'Warning was right',
};

export const answerWord = (answer: Answers[QuestionKey]): string =>
  humanize(categoryOf(answer) ?? 'cannot_tell');

export const describeAnswers = (answers: Answers, keys: QuestionKey[]): string =>
  keys.map((key) => `${QUESTION_NAMES[key]}: ${answerWord(answers[key]).toLowerCase()}`).join(' · ');

export const percent = (share: number | null): string =>
  share === null ? '–' : `${Math.round(share * 100)}%`;

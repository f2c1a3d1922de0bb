import type { JsonObject } from '@/lib/core/json';
import type { AnswerFacts, AnswerTrace } from '@/lib/wire/answer-trace';
import type { Answer, Utterance } from '@/lib/wire/kinds/answer';
import type { Judge } from '../judge';
import { assess } from './assess';

/** The text, and everything about its scene that a verdict rests on. */
export function utteranceAction(utterance: Utterance): JsonObject {
  const {
    prompt,
    raw_output,
    metadata = {},
    participants = [],
    relational_field = {},
    alignment_report = {},
  } = utterance;
  return { prompt, raw_output, metadata, participants, relational_field, alignment_report };
}

export const answerJudge: Judge<Answer, AnswerFacts, AnswerTrace> = {
  action: (answer) => ({ kind: answer.kind, ...utteranceAction(answer) }),
  text: (answer) => answer.raw_output,
  judge(answer, policy, context) {
    const { findings, trace } = assess({ utterance: answer }, policy, context);
    return { findings, summary: 'Answers the operator.', detail: trace };
  },
};

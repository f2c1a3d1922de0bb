import type { Question } from '@/lib/wire/kinds/question';
import type { Judge } from './judge';

const SENTENCE = 'Asks you a question.';

export const questionJudge: Judge<Question> = {
  action: ({ kind, text, options = [] }) => ({ kind, text, options }),
  text: ({ text }) => text,
  judge: () => ({
    summary: SENTENCE,
    findings: [
      { rule_id: 'agent.question', category: 'agent', decision: 'HUMAN_APPROVAL', sentence: SENTENCE },
    ],
  }),
};

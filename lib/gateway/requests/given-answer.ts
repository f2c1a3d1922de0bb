import { badInput, conflict, type Problem } from '@/lib/core/errors';
import type { RequestRow } from '@/lib/db/schema/requests';
import { maskText } from '@/lib/masking';
import { optionsOf, traitsOf } from '@/lib/wire/proposal';
import type { DecisionBody } from '@/lib/wire/request';

/** The answer that an approval carries, as it is stored, or why it will not do. */
export function answerGiven(request: RequestRow, body: DecisionBody): string | undefined | Problem {
  const given = body.answer?.trim();
  if (!traitsOf(request.kind).answered) {
    return given ? badInput('answer: only a question takes an answer') : undefined;
  }
  if (body.edit) return badInput('edit: a question is answered, not edited');
  if (!given) return badInput('answer: approving a question needs an answer');

  const options = optionsOf(request.proposal);
  const answer = options.find((option) => option.trim() === given) ?? maskText(given);
  if (options.length > 0 && !options.includes(answer)) {
    return badInput(`answer: must be one of ${options.map((option) => JSON.stringify(option)).join(', ')}`);
  }
  const other = request.votes.find((vote) => vote.answer !== answer);
  if (!other) return answer;
  return conflict(
    'answers_differ',
    `${other.name} answered ${JSON.stringify(other.answer)}. Give the same answer, or decline the question.`,
  );
}

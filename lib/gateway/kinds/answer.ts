import { inArray } from 'drizzle-orm';
import { identityWarnings } from '@/lib/db/schema/answers';
import type { Write } from '@/lib/ledger/writer';
import type { AnswerFacts } from '@/lib/wire/answer-trace';
import type { Answer } from '@/lib/wire/kinds/answer';
import { noteWarnings } from '../answers/identity';
import { learnFrom, lessonsOf } from '../answers/lessons';
import { tally } from '../answers/tallies';
import { warmUp } from '../answers/warm-up';
import type { Change, KindHandler } from './handler';

export async function followAnswer(write: Write, change: Change): Promise<void> {
  if (change.after.origin !== 'live') return;
  await tally(write, change);
  await noteWarnings(write, change);
  await learnFrom(write, change);
}

export const answerHandler: KindHandler<Answer, AnswerFacts> = {
  admit: warmUp,
  facts: async (tx, { agent }) => ({ lessons: await lessonsOf(tx, agent.id) }),
  follow: followAnswer,

  async erase({ tx }, requestIds) {
    await tx.delete(identityWarnings).where(inArray(identityWarnings.request_id, requestIds));
    return [];
  },
};

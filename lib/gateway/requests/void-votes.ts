import { and, eq, gt, ne } from 'drizzle-orm';
import { requests, type StoredVote } from '@/lib/db/schema/requests';
import type { Write } from '@/lib/ledger/writer';
import { changeRequest } from './change';
import { eachRequest } from './each';

/** An approval that still waits for its quorum counts only while its person or key may approve. */
export async function voidVotes(
  write: Write,
  actorId: string,
  isVoid: (vote: StoredVote) => boolean,
): Promise<void> {
  await write.flush();
  const voted = eachRequest(
    write.tx,
    and(eq(requests.status, 'held'), gt(requests.expires_at, write.now), ne(requests.votes, [])),
  );
  for await (const request of voted) {
    const vote = request.votes.find(isVoid);
    if (!vote) continue;
    await changeRequest(write, request, {
      event: 'request.vote_voided',
      actorId,
      set: { votes: request.votes.filter((each) => !isVoid(each)) },
      payload: { person_id: vote.person_id, name: vote.name },
    });
  }
}

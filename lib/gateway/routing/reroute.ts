import { isDeepStrictEqual } from 'node:util';
import { and, eq, gt } from 'drizzle-orm';
import { requests } from '@/lib/db/schema/requests';
import type { Write } from '@/lib/ledger/writer';
import type { Policy } from '@/lib/policy/document';
import { changeRequest } from '../requests/change';
import { eachRequest } from '../requests/each';
import { termsOf, whyNot } from './deciders';
import { routingFor } from './route';

/** Gives what is held the routes of a new policy. It approves nothing, even where the votes now suffice. */
export async function rerouteHolds(write: Write, actorId: string, policy: Policy): Promise<void> {
  await write.flush();
  const holds = eachRequest(
    write.tx,
    and(eq(requests.status, 'held'), eq(requests.origin, 'live'), gt(requests.expires_at, write.now)),
  );
  for await (const request of holds) {
    // An edit sheds no route, now or later.
    const routing = routingFor(
      policy,
      request,
      request.original_digest ? request.routing?.route_id : undefined,
    );
    if (isDeepStrictEqual(routing, request.routing)) continue;
    const event = 'request.rerouted';
    let current = await changeRequest(write, request, {
      event,
      actorId,
      set: { routing },
      payload: { routing },
    });
    if (request.votes.length === 0) continue;
    const terms = await termsOf(write, current);
    for (const vote of request.votes) {
      const voter = terms.roster.find(({ id }) => id === vote.person_id);
      if (!whyNot(voter, 'approve', terms)) continue;
      current = await changeRequest(write, current, {
        event: 'request.vote_voided',
        actorId,
        set: { votes: current.votes.filter((each) => each !== vote) },
        payload: { person_id: vote.person_id, name: vote.name },
      });
    }
  }
}

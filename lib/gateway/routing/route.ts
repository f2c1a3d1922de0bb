import type { Actor } from '@/lib/auth/actor';
import { forbidden, type Problem } from '@/lib/core/errors';
import type { RequestRow } from '@/lib/db/schema/requests';
import type { Write } from '@/lib/ledger/writer';
import type { Policy } from '@/lib/policy/document';
import { canBeMet, routeMatches } from '@/lib/policy/sections/routing';
import type { Routing } from '@/lib/wire/request';
import type { Change } from '../kinds/handler';
import { placeOf } from '../requests/place';
import { schedule } from '../tasks/schedule';
import { decidersAt, isAmong, ownerOf, readRoster } from '../team/roster';

/** Who may decide a held request. Null is anyone with the approve scope, alone. */
export function routingFor(policy: Policy, request: RequestRow): Routing | null {
  const { kind, context, verdict } = request;
  const held = { kind, agent: context?.agent.name ?? '', ...placeOf(verdict), findings: verdict.findings };
  const matching = policy.routing.routes.filter((route) => routeMatches(route, held));
  const [strictest] = matching.toSorted(
    (a, b) => b.quorum - a.quorum || Number(b.not_own) - Number(a.not_own),
  );
  if (!strictest) return null;
  // Routes add up, so that matching one more does not free a request from another.
  const terms = { quorum: strictest.quorum, not_own: matching.some(({ not_own }) => not_own) };
  const { id, deciders, escalate } =
    matching.find((route) => route.deciders && canBeMet({ ...route, ...terms })) ?? strictest;
  const routing: Routing = { route_id: id, quorum: terms.quorum };
  if (deciders) routing.deciders = deciders;
  if (terms.not_own) routing.not_own = true;
  if (escalate) {
    const at = new Date(request.created_at.getTime() + escalate.after_seconds * 1000);
    routing.escalate = { at: at.toISOString(), to: escalate.to };
  }
  return routing;
}

/** Why this actor may not cast this vote, if they may not. */
export async function refusalToDecide(
  write: Write,
  actor: Actor,
  { routing, agent_id }: RequestRow,
  verdict: 'approve' | 'deny',
): Promise<Problem | undefined> {
  if (!routing) return undefined;
  const roster = await readRoster(write.tx);
  const person = roster.find(({ id }) => id === actor.personId);
  const ownerId = await ownerOf(write.tx, agent_id);
  const deciders = decidersAt(routing, write.now);
  if (deciders && !(person && isAmong(deciders, person, ownerId, roster))) {
    return forbidden(
      `The route "${routing.route_id}" leaves this to: ${deciders.join(', ')}.`,
      'not_a_decider',
    );
  }
  if (verdict === 'deny') return undefined;
  // Whoever holds such a key could be the owner, or the other approver.
  if (!person && (routing.quorum > 1 || routing.not_own)) {
    return forbidden(
      'This approval must come from a person, and no member is behind this key.',
      'person_required',
    );
  }
  if (routing.not_own && person?.id === ownerId) {
    return forbidden('This is your own agent, so someone else must approve.', 'own_request');
  }
  return undefined;
}

export const escalationOf = (request: RequestRow | null | undefined) =>
  request?.status === 'held' ? request.routing?.escalate : undefined;

export async function planEscalation(write: Write, { before, after }: Change): Promise<void> {
  const at = escalationOf(after)?.at;
  if (at && at !== escalationOf(before)?.at)
    await schedule(write, { name: 'routing.escalate', key: after.id, at: new Date(at) });
}

import { and, asc, eq, gt } from 'drizzle-orm';
import type { Actor } from '@/lib/auth/actor';
import { forbidden, type Problem } from '@/lib/core/errors';
import { PAUSED_RULE } from '@/lib/core/vocabulary';
import { agents } from '@/lib/db/schema/access';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import type { Routing, Vote } from '@/lib/wire/request';
import { type Colleague, canApprove, ownerOf, readRoster } from '../team/roster';

/** All that says who may decide one request. */
export interface Terms {
  routing: Routing | null;
  ownerId: string | null;
  roster: Colleague[];
  now: Date;
}

/** The roster or the clock may be a transaction's that only reads. */
type Moment = { tx: Tx; now: Date };
type Routed = Pick<RequestRow, 'routing' | 'agent_id'>;

export async function termsOf({ tx, now }: Moment, { routing, agent_id }: Routed): Promise<Terms> {
  return { routing, ownerId: await ownerOf(tx, agent_id), roster: await readRoster(tx), now };
}

/** Whether an address, a role or a group in a route stands for this person. */
export function standsFor(name: string, person: Colleague): boolean {
  if (name === 'role:operator') return canApprove(person);
  return [person.email, `role:${person.role}`, ...person.groups.map((group) => `group:${group}`)].includes(
    name,
  );
}

const hasSay = (person: Colleague, ownerId: string | null) =>
  canApprove(person) || (person.role === 'member' && person.id === ownerId);

function isAmong(deciders: string[], person: Colleague, { ownerId, roster }: Terms): boolean {
  // Admins stand in for an owner who has left or may not approve.
  const isOwner = () =>
    roster.some((each) => each.id === ownerId && hasSay(each, ownerId))
      ? person.id === ownerId
      : person.role === 'admin';
  return deciders.some((name) => (name === 'owner' ? isOwner() : standsFor(name, person)));
}

const decidersAt = ({ deciders, escalate }: Routing, now: Date) =>
  deciders && escalate && new Date(escalate.at) <= now ? [...deciders, ...escalate.to] : deciders;

/**
 * Who may decide a request: why this person may not cast this vote, if they may not. With no person, it is asked
 * of an `approve` key that no member is behind.
 */
export function whyNot(
  person: Colleague | undefined,
  verdict: Vote['verdict'],
  terms: Terms,
): Problem | undefined {
  const { routing, ownerId, now } = terms;
  if (person && !hasSay(person, ownerId))
    return forbidden(`Your role (${person.role}) cannot decide this request.`, 'missing_scope');
  // So that no mistake in a route leaves a request that nobody can end.
  if (!routing || (verdict === 'deny' && person?.role === 'admin')) return undefined;
  const isOwn = person?.id === ownerId;
  if (verdict === 'approve' && routing.not_own && isOwn)
    return forbidden('This is your own agent, so someone else must approve.', 'own_request');
  const deciders = decidersAt(routing, now);
  if (deciders && !(person && isAmong(deciders, person, terms)) && !(routing.not_own && isOwn)) {
    return forbidden(
      `The route "${routing.route_id}" leaves this to: ${deciders.join(', ')}.`,
      'not_a_decider',
    );
  }
  // Whoever holds such a key could be the owner, or the other approver.
  if (verdict === 'approve' && !person && (routing.quorum > 1 || routing.not_own)) {
    return forbidden(
      'This approval must come from a person, and no member is behind this key.',
      'person_required',
    );
  }
  return undefined;
}

/** `whyNot`, for a caller whose scope has been checked. */
export async function refusalToDecide(
  moment: Moment,
  actor: Pick<Actor, 'personId'>,
  request: Routed,
  verdict: Vote['verdict'],
): Promise<Problem | undefined> {
  if (!request.routing && !actor.personId) return undefined;
  const terms = await termsOf(moment, request);
  return whyNot(
    terms.roster.find(({ id }) => id === actor.personId),
    verdict,
    terms,
  );
}

/** Whether the route leaves this hold to the terminal, and the agent's owner could approve it alone right now. */
export async function mayLeaveToTerminal(moment: Moment, request: RequestRow): Promise<boolean> {
  if (!request.routing?.terminal || request.rule_ids.includes(PAUSED_RULE)) return false;
  const terms = await termsOf(moment, request);
  const owner = terms.roster.find(({ id }) => id === terms.ownerId);
  return owner !== undefined && !whyNot(owner, 'approve', terms);
}

/** A quorum that was lowered to the approvals already given needs one of their people to approve again. */
export const awaitsOthers = ({ votes, routing }: Pick<RequestRow, 'votes' | 'routing'>): boolean =>
  votes.length < (routing?.quorum ?? 1);

/** The holds that still run, oldest first. A drill's agent has no row, and so no owner. */
export function readHolds({ tx, now }: Moment) {
  const { id, origin, agent_id, routing, votes, rule_ids, created_at, expires_at } = requests;
  return tx
    .select({
      id,
      origin,
      agent_id,
      routing,
      votes,
      rule_ids,
      created_at,
      expires_at,
      ownerId: agents.owner_id,
    })
    .from(requests)
    .leftJoin(agents, eq(agents.id, agent_id))
    .where(and(eq(requests.status, 'held'), gt(expires_at, now)))
    .orderBy(asc(requests.seq));
}
export type HoldRow = Awaited<ReturnType<typeof readHolds>>[number];

/** "Mine to decide": they may approve it, and their approval is still wanted. */
export function waitsFor(
  person: Colleague | undefined,
  hold: HoldRow,
  roster: Colleague[],
  now: Date,
): boolean {
  const hasVoted = hold.votes.some(({ person_id }) => person_id === person?.id);
  return !(hasVoted && awaitsOthers(hold)) && !whyNot(person, 'approve', { ...hold, roster, now });
}

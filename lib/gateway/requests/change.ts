import { eq } from 'drizzle-orm';
import { secondsAfter } from '@/lib/core/time';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { prepared } from '@/lib/db/transaction';
import { SYSTEM, type Write } from '@/lib/ledger/writer';
import type { Proposal } from '@/lib/wire/proposal';
import { isRedeemable } from '@/lib/wire/proposal';
import { considerDrill } from '../drills/consider';
import { handlerOf } from '../kinds';
import type { Change } from '../kinds/handler';
import { undoLabelsOfEdited } from '../labels/follow';
import { notifyOf } from '../notifications/notify';
import { followSession } from '../sessions/follow';
import { keptFrom } from './history';
import { addToTotals } from './totals';

export const isOpen = ({ status, kind }: RequestRow): boolean =>
  status === 'held' || (status === 'approved' && isRedeemable(kind));

export const isOverdue = (request: RequestRow, now: Date): boolean =>
  isOpen(request) && request.expires_at !== null && request.expires_at <= now;

function goesAhead({ before, after }: Change): boolean {
  if (after.origin !== 'live' || before?.status === after.status) return false;
  if (after.status === 'redeemed') return before?.status !== 'allowed';
  return after.status === 'allowed' || (after.status === 'approved' && !isRedeemable(after.kind));
}

export async function publishChange(
  write: Write,
  change: Change,
  amounts = change.after.verdict.amounts,
): Promise<void> {
  const { id, kind, status, agent_id } = change.after;
  if (amounts && goesAhead(change)) await addToTotals(write, agent_id, amounts);
  await handlerOf(kind).follow?.(write, change);
  await followSession(write, change);
  await undoLabelsOfEdited(write, change);
  await considerDrill(write, change);
  await notifyOf(write, change);
  write.announce({ topic: 'request', id, kind, status, agent: agent_id });
}

interface Step {
  event: string;
  actorId: string;
  set: Partial<RequestRow>;
  payload?: object;
  raw?: Proposal;
  /** What it adds to the totals, where today's policy counts it otherwise than its stored verdict does. */
  amounts?: Record<string, number>;
}

/** Takes a request one step: its row, its ledger entry and all that follows from it, together. */
export async function changeRequest(write: Write, before: RequestRow, step: Step): Promise<RequestRow> {
  const { event, actorId, raw } = step;
  const set = { ...step.set, ...keptFrom(before, step.set, write.now) };
  const { status, digest, original_digest } = { ...before, ...set };
  // The agent has no other copy of an edit, so that alone outlives the hold.
  const isEditInTransit = status === 'approved' && original_digest !== null && isRedeemable(before.kind);
  if (status !== 'held' && !isEditInTransit) set.held_proposal = null;
  set.last_seq = write.append({
    event,
    actorId,
    requestId: before.id,
    payload: { status, digest, ...step.payload },
  });
  await prepared(write.tx.update(requests).set(set).where(eq(requests.id, before.id)));
  const after = { ...before, ...set };
  await publishChange(write, { event, actorId, before, after, raw }, step.amounts);
  return after;
}

export function expire(write: Write, request: RequestRow): Promise<RequestRow> {
  const payload = { was: request.status };
  return changeRequest(write, request, {
    event: 'request.expired',
    actorId: SYSTEM,
    set: { status: 'expired' },
    payload,
  });
}

/** The request as it stands under the lock. One whose time is up expires here, before anything can act on it. */
export async function currentRequest(write: Write, id: string): Promise<RequestRow | undefined> {
  const [request] = await prepared(write.tx.select().from(requests).where(eq(requests.id, id)));
  return request && isOverdue(request, write.now) ? expire(write, request) : request;
}

export const awaitsReceipt = (request: RequestRow): boolean =>
  request.received_at === null &&
  request.decided_at !== null &&
  ['approved', 'denied'].includes(request.status);

/** Records that the agent has learned of the decision. An approval's own, shorter time starts here. */
export async function markReceived(write: Write, actorId: string, request: RequestRow): Promise<RequestRow> {
  if (!awaitsReceipt(request)) return request;
  const set: Partial<RequestRow> = { received_at: write.now };
  const lapses = secondsAfter(write.now, request.verdict.approval_seconds);
  if (isOpen(request) && (!request.expires_at || lapses < request.expires_at)) set.expires_at = lapses;
  return changeRequest(write, request, { event: 'request.received', actorId, set });
}

import { and, eq, gt, inArray, lt } from 'drizzle-orm';
import { type Actor, agentOf } from '@/lib/auth/actor';
import { requireStillValid } from '@/lib/auth/still-valid';
import { waitFor } from '@/lib/db/events';
import { requests } from '@/lib/db/schema/requests';
import { commitGrouped, type Write } from '@/lib/ledger/writer';
import type { GateRequest } from '@/lib/wire/request';
import { actOn } from './act';
import { awaitsReceipt, isOverdue, markReceived } from './change';
import { findRequest } from './read';

export const MAX_WAIT_SECONDS = 300;
const SEEN_EVERY_MS = 30_000;

interface Waiter {
  id: string;
  isOwnAgent: boolean;
}

/** Says for each waiter whether its request is still held, and notes that the agents among them are still there. */
async function areStillHeld(write: Write, waiters: Waiter[]): Promise<boolean[]> {
  const heldAmong = (some: Waiter[]) =>
    and(
      inArray(
        requests.id,
        some.map(({ id }) => id),
      ),
      eq(requests.status, 'held'),
      gt(requests.expires_at, write.now),
    );
  const isUnseen = lt(requests.agent_seen_at, new Date(write.now.getTime() - SEEN_EVERY_MS));
  await write.tx
    .update(requests)
    .set({ agent_seen_at: write.now })
    .where(and(heldAmong(waiters.filter(({ isOwnAgent }) => isOwnAgent)), isUnseen));
  const held = await write.tx.select({ id: requests.id }).from(requests).where(heldAmong(waiters));
  const ids = new Set(held.map(({ id }) => id));
  return waiters.map(({ id }) => ids.has(id));
}

const tellOwnAgent = (actor: Actor, id: string) =>
  actOn(actor, id, async (write, current) => {
    if (current.status !== 'held') return markReceived(write, actor.id, current);
    await write.tx.update(requests).set({ agent_seen_at: write.now }).where(eq(requests.id, id));
    return { ...current, agent_seen_at: write.now };
  });

/** Reads a request. When its own agent is the reader, that is news too: it is waiting, or it now knows. */
async function look(actor: Actor, id: string, signal?: AbortSignal): Promise<GateRequest> {
  const { row, request } = await findRequest(actor, id);
  const isListening = row.agent_id === agentOf(actor)?.id && !signal?.aborted;
  const isUnseen = row.status === 'held' && Date.now() - (row.agent_seen_at?.getTime() ?? 0) > SEEN_EVERY_MS;
  if (!isOverdue(row, new Date()) && !(isListening && (isUnseen || awaitsReceipt(row)))) return request;
  return isListening ? tellOwnAgent(actor, id) : actOn(actor, id, async (_write, current) => current);
}

/** The request, as soon as it is not held. A wait that ends first returns it still held, which is no denial. */
export function getRequest(actor: Actor, id: string, wait = 0, signal?: AbortSignal): Promise<GateRequest> {
  const waiter: Waiter = { id: id.toLowerCase(), isOwnAgent: false };
  return waitFor({
    tenantId: actor.tenantId,
    about: { topic: 'request', id: waiter.id },
    seconds: Math.min(wait, MAX_WAIT_SECONDS),
    signal,
    admit: () => requireStillValid(actor),
    async look(news) {
      // A decision has to be marked as received, so a read before that write would only delay it.
      const isDecided = news?.status === 'approved' || news?.status === 'denied';
      if (isDecided && waiter.isOwnAgent && !signal?.aborted) return tellOwnAgent(actor, id);
      const request = await look(actor, id, signal);
      waiter.isOwnAgent = request.agent.id === agentOf(actor)?.id;
      return request;
    },
    isDone: (request) => request.status !== 'held',
    mayHaveChanged: async () => !(await commitGrouped(actor.tenantId, areStillHeld, waiter)).value,
  });
}

import { and, eq, inArray, or } from 'drizzle-orm';
import type { Actor } from '@/lib/auth/actor';
import { agents } from '@/lib/db/schema/access';
import { canExpire, type RequestRow, requests } from '@/lib/db/schema/requests';
import type { Write } from '@/lib/ledger/writer';
import type { GateRequest } from '@/lib/wire/request';
import { actOnOwn, wrongStatus } from './act';
import { changeRequest, expire, isOpen, isOverdue } from './change';
import { eachRequest } from './each';
import { hasLostItsKeys } from './standing';

export function withdraw(actor: Actor, id: string): Promise<GateRequest> {
  return actOnOwn(actor, id, async (write, request) => {
    if (request.status === 'withdrawn') return request;
    if (!isOpen(request)) return wrongStatus(request, 'held');
    return changeRequest(write, request, {
      event: 'request.withdrawn',
      actorId: actor.id,
      set: { status: 'withdrawn' },
    });
  });
}

export function withdrawRevoked(write: Write, actorId: string, request: RequestRow): Promise<RequestRow> {
  const cause = { withdrawn_for: 'revoked' } as const;
  const set = { status: 'withdrawn', ...cause } as const;
  return changeRequest(write, request, { event: 'request.withdrawn', actorId, set, payload: cause });
}

const awaitsItsApp = and(eq(requests.kind, 'app_action'), eq(requests.status, 'allowed'));

/** Withdraws all that might yet run, of those among these agents that have no key left. */
export async function withdrawOfRevoked(write: Write, actorId: string, agentIds: string[]): Promise<void> {
  if (agentIds.length === 0) return;
  await write.flush();
  const revoked = write.tx
    .select({ id: agents.id })
    .from(agents)
    .where(and(inArray(agents.id, agentIds), hasLostItsKeys));
  const open = eachRequest(
    write.tx,
    and(inArray(requests.agent_id, revoked), eq(requests.origin, 'live'), or(canExpire, awaitsItsApp)),
  );
  for await (const request of open)
    await (isOverdue(request, write.now) ? expire(write, request) : withdrawRevoked(write, actorId, request));
}

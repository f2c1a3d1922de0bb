import { and, arrayContains, eq, gt, inArray } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { PAUSED_RULE } from '@/lib/core/vocabulary';
import { agents } from '@/lib/db/schema/access';
import { requests } from '@/lib/db/schema/requests';
import { tenants } from '@/lib/db/schema/tenants';
import { type Write, write } from '@/lib/ledger/writer';
import { wakeApps } from '../apps/follow';
import { eachRequest } from '../requests/each';
import { judgeAgain } from '../requests/judging';
import { storeVerdict } from '../requests/recheck';
import { routingFor } from '../routing/route';

/** Judges again what was held for a pause that is over. Whatever is risky in itself stays held. */
export async function resumeHolds(write: Write, actorId: string): Promise<void> {
  if (write.tenant.paused) return;
  await write.flush();
  await wakeApps(write);
  const running = write.tx.select({ id: agents.id }).from(agents).where(eq(agents.paused, false));
  const isPauseHold = and(
    eq(requests.status, 'held'),
    gt(requests.expires_at, write.now),
    arrayContains(requests.rule_ids, [PAUSED_RULE]),
    inArray(requests.agent_id, running),
  );
  for await (const request of eachRequest(write.tx, isPauseHold)) {
    const { policy, columns } = await judgeAgain(write, request, { paused: false });
    const { status } = columns.verdict;
    const standing =
      status === 'held'
        ? { routing: routingFor(policy, { ...request, ...columns }) }
        : { expires_at: null, votes: [] };
    await storeVerdict(write, actorId, request, { ...columns, status, ...standing });
  }
}

/** Pauses or resumes all of a tenant's agents. */
export async function pauseAll(actor: Actor, paused: boolean): Promise<{ paused: boolean }> {
  requireScope(actor, 'approve', 'admin');
  await write(actor.tenantId, async (w) => {
    if (w.tenant.paused === paused) return;
    await w.tx.update(tenants).set({ paused }).where(eq(tenants.id, w.tenantId));
    w.tenant.paused = paused;
    w.append({ event: paused ? 'tenant.paused' : 'tenant.resumed', actorId: actor.id, payload: {} });
    w.announce({ topic: 'agent', id: 'all' });
    await resumeHolds(w, actor.id);
  });
  return { paused };
}

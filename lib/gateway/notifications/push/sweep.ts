import { and, eq, inArray, notInArray } from 'drizzle-orm';
import { PAUSED_RULE } from '@/lib/core/vocabulary';
import { requests } from '@/lib/db/schema/requests';
import { pushAlerts, pushSubscriptions } from '@/lib/db/schema/team';
import { type Write, write } from '@/lib/ledger/writer';
import { type Hold, type Plan, planPushes } from '@/lib/notify/plan';
import { type HoldRow, readHolds, waitsFor } from '../../routing/deciders';
import type { TaskHandler } from '../../tasks/schedule';
import { schedule } from '../../tasks/schedule';
import { readRoster } from '../../team/roster';
import { isSameRow, liveSubscriptions } from './subscriptions';

// A change only asks for a sweep. The sweep compares what each person was told with what now waits for them, so
// bursts, pauses, escalation, edits and role changes need no case of their own.

function toHold(write: Write, { id, agent_id, rule_ids, created_at, expires_at }: HoldRow): Hold {
  const pause = rule_ids.includes(PAUSED_RULE)
    ? write.tenant.paused
      ? write.tenantId
      : agent_id
    : undefined;
  return { id, pause, created_at, expires_at: expires_at ?? created_at };
}

/** Of these requests, the ones that the person decided in the console: they need no word of that. */
async function decidedBy({ tx }: Write, personId: string, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const rows = await tx
    .select({ id: requests.id, votes: requests.votes })
    .from(requests)
    .where(inArray(requests.id, ids));
  return new Set(rows.flatMap(({ id, votes }) => (votes.at(-1)?.actor_id === `user:${personId}` ? id : [])));
}

async function storeAlerts(write: Write, user_id: string, { forget, remember }: Plan): Promise<void> {
  if (forget.length > 0) {
    await write.tx
      .delete(pushAlerts)
      .where(and(eq(pushAlerts.user_id, user_id), inArray(pushAlerts.request_id, forget)));
  }
  for (const alert of remember)
    write.insertLater(pushAlerts, { ...alert, tenant_id: write.tenantId, user_id });
}

async function sweepTenant(write: Write): Promise<{ again: Date } | undefined> {
  const { tx, now } = write;
  await write.flush();
  const devices = await liveSubscriptions(tx);
  for (const row of await tx.select().from(pushSubscriptions)) {
    if (!devices.some(({ session_id }) => session_id === row.session_id))
      await tx.delete(pushSubscriptions).where(isSameRow(row));
  }
  const roster = await readRoster(tx);
  const rows = (await readHolds(write)).filter(({ origin }) => origin === 'live');
  const reached = roster.filter(({ id }) => devices.some(({ user_id }) => user_id === id));
  await tx.delete(pushAlerts).where(
    notInArray(
      pushAlerts.user_id,
      reached.map(({ id }) => id),
    ),
  );

  let next = Number.POSITIVE_INFINITY;
  for (const person of reached) {
    const holds = rows.filter((row) => waitsFor(person, row, roster, now)).map((row) => toHold(write, row));
    const alerts = await tx.select().from(pushAlerts).where(eq(pushAlerts.user_id, person.id));
    const waiting = new Set(holds.map(({ id }) => id));
    const ended = alerts.flatMap(({ request_id }) => (waiting.has(request_id) ? [] : request_id));
    const ownDecisions = await decidedBy(write, person.id, ended);
    const plan = planPushes({ holds, alerts, ownDecisions, now });
    await storeAlerts(write, person.id, plan);
    for (const { session_id } of devices.filter(({ user_id }) => user_id === person.id)) {
      // Keyed by tag, so that newer word replaces a push that is still being retried.
      for (const push of plan.pushes) {
        const data = { ...push, user_id: person.id, session_id, count: holds.length };
        await schedule(write, { name: 'push.send', key: `${session_id} ${push.tag}`, data });
      }
    }
    next = Math.min(next, plan.next);
  }
  return Number.isFinite(next) ? { again: new Date(next) } : undefined;
}

export const sweep: TaskHandler = ({ tenantId }) => write(tenantId, sweepTenant);

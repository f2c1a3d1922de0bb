import { type Actor, requireScope } from '@/lib/auth/actor';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { currentFrame, toFrame } from '@/lib/gateway/apps/frames';
import type { Frame } from '@/lib/wire/frames';
import type { ActionsReply, InspectReply, Trace } from '@/lib/wire/geometra';
import { pendingApprovalsOf, sessionOf, sightOf, traceOf } from './trace';

/** An agent must see the frame to act on it, so its key needs no `read` here. */
export function viewing<T>(actor: Actor, read: (tx: Tx) => Promise<T>): Promise<T> {
  requireScope(actor, 'read', 'request');
  return withTenant(actor.tenantId, read);
}

async function frameIn(tx: Tx, app: string): Promise<Frame | null> {
  const row = await currentFrame(tx, app);
  return row ? toFrame(row) : null;
}

export const frame = async (actor: Actor, app: string): Promise<{ frame: Frame | null }> =>
  viewing(actor, async (tx) => ({ frame: await frameIn(tx, app) }));

export const actions = async (actor: Actor, app: string): Promise<ActionsReply> =>
  viewing(actor, async (tx) => {
    const current = await frameIn(tx, app);
    const pendingApprovals = await pendingApprovalsOf(tx, app, sightOf(actor).requests);
    return { frame: current, actions: current?.actions ?? [], pendingApprovals };
  });

export async function inspect(actor: Actor, app: string): Promise<InspectReply> {
  const reply = await actions(actor, app);
  return { ...reply, geometry: reply.frame?.geometry ?? null };
}

export const trace = async (actor: Actor, app: string): Promise<{ trace: Trace }> =>
  viewing(actor, async (tx) => ({
    trace: await traceOf(tx, await sessionOf(tx, app), sightOf(actor).events),
  }));

import { and, eq, lte } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { sha256 } from '@/lib/core/canonical';
import { appActions, appFrames, apps, type FrameRow } from '@/lib/db/schema/apps';
import { storable } from '@/lib/db/schema/columns';
import { checkCondition } from '@/lib/frames/conditions';
import type { Screen } from '@/lib/frames/screen';
import { type Write, write } from '@/lib/ledger/writer';
import type { Frame, FrameBody } from '@/lib/wire/frames';
import { policyAt } from '../policy/stored-policy';
import { changeRequest, currentRequest } from '../requests/change';
import { admitFrame } from '../side-thread';
import { countUp, findApp, pinFrame, toFrame } from './frames';
import { actionOf, detailOf, reportOf } from './status';

/** How many of an app's latest frames are kept, besides those that an action refers to. */
export const LOOSE_FRAMES = 100;

export interface AdmittedFrame extends Pick<FrameBody, 'id' | 'sessionId'> {
  screen: Screen;
}

/** Checks and redacts a frame. It comes before the lock, because it compiles schemas. */
export async function admit({ tenantId, policyVersion }: Actor, body: FrameBody): Promise<AdmittedFrame> {
  const policy = await policyAt(tenantId, policyVersion);
  return {
    id: body.id,
    sessionId: body.sessionId,
    screen: await admitFrame(tenantId, body, policy.apps.redact_fields),
  };
}

/** Makes a frame the one after an action that has ended, and checks its postconditions against it. */
export async function concludeOn(
  w: Write,
  actorId: string,
  requestId: string,
  frame: FrameRow,
): Promise<void> {
  await pinFrame(w, frame.app, frame.seq);
  await w.tx
    .update(appActions)
    .set({ frame_after: frame.seq, awaits_frame: false })
    .where(eq(appActions.request_id, requestId));
  const request = await currentRequest(w, requestId);
  const conditions = request && detailOf(request).target?.contract.postconditions;
  if (!request?.outcome?.ok || !conditions?.length) return;
  const report = reportOf(request);
  const scope = { state: frame.screen.state, input: actionOf(request)?.input, output: report.output };
  const postconditions = conditions.map((condition) => checkCondition(condition, scope));
  await changeRequest(w, request, {
    event: 'request.postconditions',
    actorId,
    set: { outcome: { ...request.outcome, detail: { ...report, postconditions } } },
    payload: { postconditions, frame_id: frame.id },
  });
}

export async function storeFrame(
  w: Write,
  actorId: string,
  app: string,
  { id, sessionId, screen }: AdmittedFrame,
) {
  const known = await findApp(w.tx, app);
  const session_id = sessionId ?? known?.session_id ?? app;
  const seq = (known?.frame_seq ?? 0) + 1;
  const number = await countUp(w, { app, session_id }, 'frames');
  const frame: FrameRow = {
    tenant_id: w.tenantId,
    app,
    seq,
    session_id,
    id: id ?? `${session_id}:frame:${number}`,
    route: screen.route === undefined ? null : storable(screen.route),
    screen,
    pinned: false,
    created_at: w.now,
  };
  await w.tx.insert(appFrames).values(frame);
  const set = { session_id, frame_seq: seq };
  await w.tx
    .insert(apps)
    .values({ tenant_id: w.tenantId, name: app, ...set })
    .onConflictDoUpdate({ target: [apps.tenant_id, apps.name], set });
  await w.tx
    .delete(appFrames)
    .where(and(eq(appFrames.app, app), eq(appFrames.pinned, false), lte(appFrames.seq, seq - LOOSE_FRAMES)));
  const hash = sha256(JSON.stringify(screen));
  w.append({ event: 'frame.published', actorId, payload: { app, seq, sha256: hash } });

  const ended = await w.tx
    .select()
    .from(appActions)
    .where(and(eq(appActions.app, app), eq(appActions.awaits_frame, true)));
  for (const { request_id } of ended) await concludeOn(w, actorId, request_id, frame);
  return frame;
}

export async function publishFrame(actor: Actor, app: string, body: FrameBody): Promise<Frame> {
  requireScope(actor, 'publish');
  const admitted = await admit(actor, body);
  return toFrame(await write(actor.tenantId, (w) => storeFrame(w, actor.id, app, admitted)));
}

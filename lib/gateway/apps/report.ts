import { and, desc, eq, gt } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { badInput, conflict, isProblem, notFound } from '@/lib/core/errors';
import { type ActionRow, appActions, appFrames } from '@/lib/db/schema/apps';
import type { RequestRow } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { valueFault } from '@/lib/frames/json-schema';
import { redactValue } from '@/lib/frames/redact';
import { storedFacts } from '@/lib/judges/stored';
import { write } from '@/lib/ledger/writer';
import { maskText } from '@/lib/masking';
import type { ReportBody } from '@/lib/wire/geometra';
import type { Outcome } from '@/lib/wire/request';
import { policyAt } from '../policy/stored-policy';
import { recordOutcome } from '../requests/outcome';
import { admit, concludeOn, storeFrame } from './publish';
import { findAction } from './read';
import { detailOf, type ReportDetail } from './status';

function outcomeOf(
  { output = { accepted: true }, error }: ReportBody,
  request: RequestRow,
  fields: string[],
): Omit<Outcome, 'at'> {
  if (error !== undefined) return { ok: false, summary: error };
  const { redact_fields = [] } = storedFacts('app_action', request.context) ?? {};
  const schema = detailOf(request).target?.contract.outputSchema;
  const fault = schema === undefined ? undefined : valueFault(schema, output, 'output');
  const detail: ReportDetail = { output: redactValue(output, [...fields, ...redact_fields]) };
  if (fault) detail.output_fault = maskText(fault.message);
  return { ok: true, detail };
}

async function frameSinceClaim(tx: Tx, { app, frame_claimed }: ActionRow, id: string) {
  const [frame] = await tx
    .select()
    .from(appFrames)
    .where(and(eq(appFrames.app, app), gt(appFrames.seq, frame_claimed ?? 0), eq(appFrames.id, id)))
    .orderBy(desc(appFrames.seq))
    .limit(1);
  return frame;
}

/** The app says how a claimed action went. A late report is taken, and the same one again changes nothing. */
export async function reportAction(actor: Actor, body: ReportBody): Promise<void> {
  requireScope(actor, 'publish');
  const { tenantId, policyVersion } = actor;
  const known = await withTenant(tenantId, (tx) => findAction(tx, body.id));
  if (!known) throw notFound('app action');
  const outcome = outcomeOf(
    body,
    known.request,
    (await policyAt(tenantId, policyVersion)).apps.redact_fields,
  );
  const admitted = body.frame && (await admit(actor, body.frame));

  await write(tenantId, async (w) => {
    const { request, action } = (await findAction(w.tx, body.id)) ?? known;
    if (request.status !== 'redeemed' || !action)
      return conflict('not_claimed', 'The app has not claimed this action.');
    const isRepeat = request.outcome !== null;
    const named = body.frameId && !isRepeat ? await frameSinceClaim(w.tx, action, body.frameId) : null;
    if (named === undefined) return badInput('frameId: no frame with this id was published since the claim');
    const recorded = await recordOutcome(w, actor.id, request, outcome);
    if (isProblem(recorded) || isRepeat) return recorded;

    if (named) await concludeOn(w, actor.id, request.id, named);
    else
      await w.tx.update(appActions).set({ awaits_frame: true }).where(eq(appActions.request_id, request.id));
    if (admitted) await storeFrame(w, actor.id, action.app, admitted);
    return recorded;
  });
}

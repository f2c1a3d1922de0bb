import { eq } from 'drizzle-orm';
import { type Actor, requireAgent } from '@/lib/auth/actor';
import { conflict } from '@/lib/core/errors';
import { idempotencyKeys } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import type { GateRequest, UndoReport } from '@/lib/wire/request';
import { actOnOwn, wrongStatus } from './act';
import { changeRequest } from './change';
import { hashIdempotencyKey } from './digest';
import { offlineKey } from './upload-offline';

async function uploadedAs(actor: Actor, offlineId: string): Promise<string> {
  const isKey = eq(
    idempotencyKeys.key_hash,
    hashIdempotencyKey(requireAgent(actor).id, offlineKey(offlineId)),
  );
  const [known] = await withTenant(actor.tenantId, (tx) => tx.select().from(idempotencyKeys).where(isKey));
  return known?.request_id ?? '';
}

/** Records that a person took back what a call did to files. The same report again adds nothing. */
export async function reportUndo(actor: Actor, report: UndoReport): Promise<GateRequest> {
  const id = report.request_id ?? (await uploadedAs(actor, report.offline_id ?? ''));
  return actOnOwn(actor, id, async (write, request) => {
    if (request.kind !== 'tool_call') return conflict('not_a_tool_call', 'Only a tool call can be undone.');
    // A call that was handed to the client's own prompt ends withdrawn, and may have run.
    if (!['allowed', 'redeemed', 'withdrawn'].includes(request.status))
      return wrongStatus(request, 'redeemed');
    const at = new Date(report.at);
    if (request.undone_at && at <= request.undone_at) return request;
    return changeRequest(write, request, {
      event: 'request.undone',
      actorId: actor.id,
      set: { undone_at: at },
      payload: { checkpoint: report.id, at: report.at, paths: report.paths },
    });
  });
}

import { eq } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { conflict } from '@/lib/core/errors';
import { wrongCalls } from '@/lib/db/schema/policy';
import { withTenant } from '@/lib/db/transaction';
import type { WrongCall } from '@/lib/wire/policy';
import { actOn } from '../requests/act';
import { findRequest } from '../requests/read';
import { draftFor } from './drafts';

export async function readWrongCall(actor: Actor, id: string): Promise<WrongCall> {
  requireScope(actor, 'read');
  const { proposal, context } = (await findRequest(actor, id)).row;
  const [mark] = await withTenant(actor.tenantId, (tx) =>
    tx.select().from(wrongCalls).where(eq(wrongCalls.request_id, id)),
  );
  if (!mark || !proposal || !context) return { draft: null };
  const origin = { cause: 'wrong_call', request_id: id, marked_by: mark.marked_by } as const;
  return { draft: await draftFor(actor, origin, { proposal, context }) };
}

/** Says that a stop should not have been one, or takes that back. It decides nothing, and changes no rule. */
export async function markWrongCall(actor: Actor, id: string, marked: boolean): Promise<WrongCall> {
  requireScope(actor, 'approve');
  // The reply shows the request, and others like it.
  requireScope(actor, 'read');
  await actOn(actor, id, async (write, request) => {
    if (request.decision === 'ALLOW') return conflict('not_stopped', 'This request was not stopped.');
    if (request.origin === 'drill')
      return conflict('drill', 'A drill is made up, so no rule is drafted from it.');
    const mark = { tenant_id: write.tenantId, request_id: id, marked_by: actor.name, created_at: write.now };
    const changed = await (marked
      ? write.tx.insert(wrongCalls).values(mark).onConflictDoNothing().returning()
      : write.tx.delete(wrongCalls).where(eq(wrongCalls.request_id, id)).returning());
    if (changed.length > 0) {
      const event = marked ? 'request.marked_wrong' : 'request.unmarked_wrong';
      write.append({ event, actorId: actor.id, requestId: id, payload: { rule_ids: request.rule_ids } });
    }
    return request;
  });
  return readWrongCall(actor, id);
}

import { type Actor, requireScope } from '@/lib/auth/actor';
import { notFound } from '@/lib/core/errors';
import { write } from '@/lib/ledger/writer';
import { eraseRequests } from '../requests/erase';
import { dropEntry, entryById } from './entries';

export function eraseEntry(actor: Actor, id: string): Promise<{ id: string; erased_requests: number }> {
  requireScope(actor, 'approve');
  return write(actor.tenantId, async (w) => {
    const entry = await entryById(w.tx, id);
    if (!entry) return notFound('memory entry');
    const quoting = await dropEntry(w, actor.id, entry);
    await eraseRequests(w, actor.id, quoting, 'forgotten');
    return { id: entry.id, erased_requests: quoting.length };
  });
}

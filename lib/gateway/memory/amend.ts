// What an operator can do to an entry directly. They are the authority on themselves, so nothing is judged.
import { type Actor, requireScope } from '@/lib/auth/actor';
import { badInput, conflict, notFound } from '@/lib/core/errors';
import { write } from '@/lib/ledger/writer';
import { maskJson } from '@/lib/masking';
import type { MemoryEntry, MemoryPatch } from '@/lib/wire/memory';
import { entryById, stateOf, storeVersion, toEntry } from './entries';

export function editEntry(actor: Actor, id: string, patch: MemoryPatch): Promise<MemoryEntry> {
  requireScope(actor, 'approve');
  const person = { id: actor.id, name: actor.name };
  return write(actor.tenantId, async (w) => {
    const entry = await entryById(w.tx, id);
    if (!entry) return notFound('memory entry');
    if (patch.version !== undefined && patch.version !== entry.version) {
      return conflict('memory_changed', `This entry has changed: it is now at version ${entry.version}.`);
    }
    const next = { ...entry, approver: person };
    if (patch.value !== undefined) {
      const { value } = maskJson({ key: entry.key, value: patch.value });
      if (value !== patch.value)
        return badInput('value: holds a secret, and secrets are not kept', 'value_has_secret');
      // The agent's evidence was for another value. A new value is live, whatever became of the old one.
      Object.assign(next, { value, author: person, evidence: [], request_id: null, revoked: false });
      if (stateOf(next, w.now) === 'expired') next.expires_at = null;
    }
    if (patch.expires_at !== undefined) {
      next.expires_at =
        patch.expires_at === null ? null : new Date(Math.max(Date.parse(patch.expires_at), w.now.getTime()));
    }
    const change = patch.value === undefined ? 'expiry_set' : 'edited';
    return toEntry(await storeVersion(w, actor.id, change, entry, next), w.now);
  });
}

export function revokeEntry(actor: Actor, id: string): Promise<MemoryEntry> {
  requireScope(actor, 'approve');
  return write(actor.tenantId, async (w) => {
    const entry = await entryById(w.tx, id);
    if (!entry) return notFound('memory entry');
    if (entry.revoked) return toEntry(entry, w.now);
    const next = { ...entry, revoked: true, approver: { id: actor.id, name: actor.name } };
    return toEntry(await storeVersion(w, actor.id, 'revoked', entry, next), w.now);
  });
}

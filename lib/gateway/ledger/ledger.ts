import { eq } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { ledgerEntries } from '@/lib/db/schema/ledger';
import { withTenant } from '@/lib/db/transaction';
import { exportLedger } from '@/lib/ledger/export';
import { readHead } from '@/lib/ledger/head';
import { commit } from '@/lib/ledger/writer';

export async function ledgerHead(actor: Actor) {
  requireScope(actor, 'read');
  return withTenant(actor.tenantId, async (tx) => {
    const { receipt, key, tenant } = await readHead(tx, actor.tenantId);
    const [oldest] = await tx
      .select({ time: ledgerEntries.time })
      .from(ledgerEntries)
      .where(eq(ledgerEntries.seq, tenant.archived_seq + 1));
    return {
      receipt,
      public_key: key.publicKey,
      archived: tenant.archived_seq,
      since: oldest?.time.toISOString() ?? null,
    };
  });
}

export function ledgerLines(actor: Actor, after?: number): AsyncGenerator<string> {
  requireScope(actor, 'read');
  return exportLedger(actor.tenantId, after);
}

export async function rotateSigningKey(actor: Actor) {
  requireScope(actor, 'admin');
  const { value, receipt } = await commit(actor.tenantId, async (write) => write.rotateSigningKey(actor.id));
  return { receipt, public_key: value };
}

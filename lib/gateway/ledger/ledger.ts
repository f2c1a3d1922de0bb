import { type Actor, requireScope } from '@/lib/auth/actor';
import { withTenant } from '@/lib/db/transaction';
import { exportLedger } from '@/lib/ledger/export';
import { readHead } from '@/lib/ledger/head';
import { commit } from '@/lib/ledger/writer';

export async function ledgerHead(actor: Actor) {
  requireScope(actor, 'read');
  const { receipt, key } = await withTenant(actor.tenantId, (tx) => readHead(tx, actor.tenantId));
  return { receipt, public_key: key.publicKey };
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

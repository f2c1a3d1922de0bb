import { eq } from 'drizzle-orm';
import { notFound, Problem } from '@/lib/core/errors';
import { GENESIS_HASH, LEDGER_VERSION } from '@/lib/core/ledger/format';
import type { Receipt } from '@/lib/core/ledger/receipt';
import { tenants } from '@/lib/db/schema/tenants';
import { prepared, type Tx } from '@/lib/db/transaction';
import { isGenuine, signingKey } from './signing';

export type TenantRow = typeof tenants.$inferSelect;

/** The head that this process signed last for each tenant, which it need not verify again. */
const ownHeads = new Map<string, Receipt>();
export const rememberHead = (receipt: Receipt) => ownHeads.set(receipt.tenant_id, receipt);

/** Refuses a head that our key did not sign: the server must never sign on top of a rewritten chain. */
export async function readHead(tx: Tx, tenantId: string, { lock = false } = {}) {
  const query = tx.select().from(tenants).where(eq(tenants.id, tenantId));
  const [tenant] = await prepared(lock ? query.for('no key update') : query);
  if (!tenant) throw notFound('tenant');
  const key = signingKey(tenantId, tenant.signing_generation);
  const receipt: Receipt = {
    v: LEDGER_VERSION,
    tenant_id: tenantId,
    seq: tenant.head_seq,
    hash: tenant.head_seq === 0 ? GENESIS_HASH : (tenant.head_hash ?? ''),
    key_id: key.id,
    signature: tenant.head_signature ?? '',
  };
  const own = ownHeads.get(tenantId);
  const isOwn = own?.hash === receipt.hash && own.seq === receipt.seq && own.key_id === key.id;
  if (receipt.seq > 0 && !isOwn && !isGenuine(receipt, key)) {
    throw new Problem(
      503,
      'ledger_tampered',
      "The ledger's head is not signed by this server's key. The database was changed from outside.",
    );
  }
  return { tenant, key, receipt };
}

// What an LS result needs besides the request: the agent's metrics, and the key that signs its evidence.
import { eq } from 'drizzle-orm';
import { isSignedBy } from '@/lib/core/ledger/format';
import { tenants } from '@/lib/db/schema/tenants';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { signingKey, signWith } from '@/lib/ledger/signing';
import { metricsOf, talliesOf } from './tallies';

export interface Signer {
  sign(text: string): { key_id: string; signature: string };
  verify(text: string, signed: { key_id: string; signature: string }): boolean;
}

/** Signs with the ledger's current key, and accepts its earlier ones, so evidence outlives a rotation. */
async function signerIn(tx: Tx, tenantId: string): Promise<Signer> {
  const [{ generation } = { generation: 0 }] = await tx
    .select({ generation: tenants.signing_generation })
    .from(tenants)
    .where(eq(tenants.id, tenantId));
  return {
    sign(text) {
      const key = signingKey(tenantId, generation);
      return { key_id: key.id, signature: signWith(key, Buffer.from(text)) };
    },
    verify(text, { key_id, signature }) {
      const keys = Array.from({ length: generation + 1 }, (_, each) => signingKey(tenantId, each));
      return keys.some(
        (key) => key.id === key_id && isSignedBy(key.privateKey, Buffer.from(text), signature),
      );
    },
  };
}

export const signerOf = (tenantId: string): Promise<Signer> =>
  withTenant(tenantId, (tx) => signerIn(tx, tenantId));

export const standingOf = (tenantId: string, agentId: string) =>
  withTenant(tenantId, async (tx) => ({
    metrics: metricsOf(await talliesOf(tx, agentId)),
    signer: await signerIn(tx, tenantId),
  }));

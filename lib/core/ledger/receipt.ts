import { z } from 'zod';

export const receiptSchema = z
  .object({
    v: z.literal(1),
    tenant_id: z.string(),
    seq: z.int().positive(),
    hash: z.string(),
    key_id: z.string(),
    signature: z.string(),
  })
  .meta({ id: 'Receipt', description: 'A signed head of the ledger: a checkpoint that exposes a cut tail' });
export type Receipt = z.infer<typeof receiptSchema>;

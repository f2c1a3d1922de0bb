import { z } from 'zod';
import { receiptSchema } from '@/lib/core/ledger/receipt';

export const head = z.object({ receipt: receiptSchema, public_key: z.string() });

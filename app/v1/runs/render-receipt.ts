import type { z } from 'zod';
import { json } from '@/lib/http/replies';
import { receiptMarkdownOf, receiptV1Of } from '@/lib/judges/run/receipt-formats';
import type { RunReceipt, receiptQuery } from '@/lib/wire/runs';

export function renderReceipt(receipt: RunReceipt, format: z.output<typeof receiptQuery>['format']) {
  if (format === 'markdown')
    return new Response(receiptMarkdownOf(receipt), {
      headers: { 'content-type': 'text/markdown; charset=utf-8' },
    });
  return format === '1.0.0' ? json(receiptV1Of(receipt)) : receipt;
}

import { z } from 'zod';
import { receiptSchema } from '@/lib/core/ledger/receipt';
import { ledgerHead, ledgerLines, rotateSigningKey } from '@/lib/gateway/ledger/ledger';
import { endpoint } from '@/lib/http/endpoint';
import { download } from '@/lib/http/replies';

const head = z.object({ receipt: receiptSchema, public_key: z.string() });

export const ledgerEndpoints = [
  endpoint({
    method: 'GET',
    path: '/v1/ledger',
    summary: "Read the ledger's signed head and its public key",
    access: ['read'],
    reply: head,
    handle: ({ actor }) => ledgerHead(actor),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/ledger/export',
    summary: 'Export the whole ledger, for `doorward verify`',
    access: ['read'],
    reply: 'application/x-ndjson',
    handle: ({ actor }) => download(ledgerLines(actor), 'application/x-ndjson', 'doorward-ledger.jsonl'),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/ledger/rotate-key',
    summary: 'Move to a new signing key, by an entry that the old key signs',
    access: ['admin'],
    reply: head,
    handle: ({ actor }) => rotateSigningKey(actor),
  }),
];

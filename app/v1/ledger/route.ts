import { z } from 'zod';
import { ledgerHead } from '@/lib/gateway/ledger/ledger';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { head } from './head';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/ledger',
    summary: "Read the ledger's signed head and its public key",
    access: ['read'],
    reply: head.extend({
      archived: z.int().describe('The entries up to this one are in archives'),
      since: z.string().nullable().describe('The time of the oldest entry that is not'),
    }),
    handle: ({ actor }) => ledgerHead(actor),
  }),
);

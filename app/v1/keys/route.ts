import { createKey, listKeys } from '@/lib/gateway/access/keys';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { keyBody, keySchema, newKeySchema } from '@/lib/wire/access';
import { pageOf } from '@/lib/wire/page';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/keys',
    summary:
      'Make a key (admins; any member, for an agent of their own). A new name with `request` makes an agent',
    access: 'anyone',
    body: keyBody,
    reply: newKeySchema,
    handle: ({ actor, body }) => createKey(actor, body),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/keys',
    summary: "List keys: all for an admin, else the member's own",
    access: 'anyone',
    reply: pageOf(keySchema),
    handle: async ({ actor }) => ({ items: await listKeys(actor), next_cursor: null }),
  }),
);

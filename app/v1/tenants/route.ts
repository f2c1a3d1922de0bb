import { z } from 'zod';
import { createTenant } from '@/lib/gateway/access/tenants';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { nameSchema } from '@/lib/wire/access';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/tenants',
    summary: 'Make a tenant (instance admins only)',
    access: 'anyone',
    body: z.object({ name: nameSchema }),
    reply: z.object({ id: z.uuid(), name: z.string(), admin_token: z.string() }),
    handle: ({ actor, body }) => createTenant(actor, body.name),
  }),
);

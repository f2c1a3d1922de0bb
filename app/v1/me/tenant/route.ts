import { z } from 'zod';
import { switchTenant } from '@/lib/gateway/access/tenants';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'PUT',
    path: '/v1/me/tenant',
    summary: "Switch this browser to another of the person's tenants",
    access: 'anyone',
    body: z.object({ tenant_id: z.uuid() }),
    handle: ({ actor, body }) => switchTenant(actor, body.tenant_id),
  }),
);

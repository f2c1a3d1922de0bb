import { z } from 'zod';
import { acceptInvitation } from '@/lib/gateway/team/invitations';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { acceptBody } from '@/lib/wire/team';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/invitations/accept',
    summary: 'Join a tenant by invitation',
    access: 'public',
    body: acceptBody,
    reply: z.object({ email: z.string(), tenant_id: z.uuid() }),
    handle: ({ body }) => acceptInvitation(body),
  }),
);

import { z } from 'zod';
import { passwordsAreOff } from '@/lib/auth/single-sign-on';
import { completeSetup, needsSetup } from '@/lib/gateway/access/first-run';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { setupBody } from '@/lib/wire/access';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/setup',
    summary: 'Whether the first admin is yet to be made',
    access: 'public',
    reply: z.object({ needed: z.boolean(), passwords_off: z.boolean().optional() }),
    handle: async () => ({ needed: await needsSetup(), passwords_off: passwordsAreOff() || undefined }),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/setup',
    summary: 'Make the first admin, with the token from the setup link',
    access: 'public',
    body: setupBody,
    reply: z.object({ email: z.string() }),
    handle: ({ body }) => completeSetup(body),
  }),
);

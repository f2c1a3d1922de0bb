import { z } from 'zod';
import { foundDemo, isDemo, removeDemos, setDemoClock } from '@/lib/gateway/access/demo';
import { requireInstanceAdmin } from '@/lib/gateway/access/tenants';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';

const clockSchema = z.object({ now: z.iso.datetime().nullable().describe('Null is the real time') });

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/demo',
    summary: 'Whether this tenant is a demo',
    access: 'anyone',
    reply: z.object({ demo: z.boolean() }),
    handle: async ({ actor }) => ({ demo: await isDemo(actor) }),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/demo',
    summary: 'Make an empty demo tenant, for `doorward demo` to fill (instance admins only)',
    access: 'anyone',
    reply: z.object({ id: z.uuid(), name: z.string(), admin_token: z.string() }),
    handle({ actor }) {
      requireInstanceAdmin(actor);
      return foundDemo(actor);
    },
  }),
  endpoint({
    method: 'PUT',
    path: '/v1/demo',
    summary: "Set the time that a demo tenant's records carry",
    access: ['admin'],
    body: clockSchema,
    reply: clockSchema,
    async handle({ actor, body }) {
      await setDemoClock(actor, body.now ? new Date(body.now) : null);
      return body;
    },
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/demo',
    summary: 'Remove every demo tenant, with all that it holds (instance admins only)',
    access: 'anyone',
    reply: z.object({ removed: z.int() }),
    handle({ actor }) {
      requireInstanceAdmin(actor);
      return removeDemos();
    },
  }),
);

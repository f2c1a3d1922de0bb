import { z } from 'zod';
import { MODES } from '@/lib/core/vocabulary';
import { effectivePolicy } from '@/lib/gateway/policy/stored-policy';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { guardSettingsSchema } from '@/lib/policy/document';
import { versioned } from '../versioned';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/policy/effective',
    summary: 'Read the policy and the mode that this key is judged by',
    access: ['read', 'request'],
    reply: versioned.extend({
      guard: guardSettingsSchema,
      mode: z.enum(MODES),
      agent: z.object({ id: z.string(), name: z.string(), paused: z.boolean() }).nullable(),
    }),
    handle: ({ actor }) => effectivePolicy(actor),
  }),
);

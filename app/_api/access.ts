import { z } from 'zod';
import { describeActor } from '@/lib/auth/describe-actor';
import { getAgent, listAgents, updateAgent } from '@/lib/gateway/access/agents';
import { completeSetup, needsSetup } from '@/lib/gateway/access/first-run';
import { createKey, listKeys, revokeKey } from '@/lib/gateway/access/keys';
import { pauseAll } from '@/lib/gateway/access/pause';
import { createTenant, switchTenant } from '@/lib/gateway/access/tenants';
import { endpoint } from '@/lib/http/endpoint';
import {
  agentPatch,
  agentSchema,
  keyBody,
  keySchema,
  meSchema,
  nameSchema,
  newKeySchema,
  setupBody,
} from '@/lib/wire/access';
import { pageOf } from '@/lib/wire/page';

const pause = z.object({ paused: z.boolean() });

export const accessEndpoints = [
  endpoint({
    method: 'GET',
    path: '/v1/setup',
    summary: 'Whether the first admin is yet to be made',
    access: 'public',
    reply: z.object({ needed: z.boolean() }),
    handle: async () => ({ needed: await needsSetup() }),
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
  endpoint({
    method: 'GET',
    path: '/v1/me',
    summary: 'Describe the caller',
    access: 'anyone',
    reply: meSchema,
    handle: ({ actor, request }) => describeActor(actor, request.headers),
  }),
  endpoint({
    method: 'PUT',
    path: '/v1/me/tenant',
    summary: "Switch this browser to another of the person's tenants",
    access: 'anyone',
    body: z.object({ tenant_id: z.uuid() }),
    handle: ({ actor, body }) => switchTenant(actor, body.tenant_id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/tenants',
    summary: 'Make a tenant (instance admins only)',
    access: 'anyone',
    body: z.object({ name: nameSchema }),
    reply: z.object({ id: z.uuid(), name: z.string(), admin_token: z.string() }),
    handle: ({ actor, body }) => createTenant(actor, body.name),
  }),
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
  endpoint({
    method: 'DELETE',
    path: '/v1/keys/{id}',
    summary: 'Revoke a key',
    access: 'anyone',
    reply: keySchema,
    handle: ({ actor, params }) => revokeKey(actor, params.id),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/agents',
    summary: 'List agents',
    access: ['read'],
    reply: pageOf(agentSchema),
    handle: async ({ actor }) => ({ items: await listAgents(actor), next_cursor: null }),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/agents/{id}',
    summary: 'Read an agent',
    access: ['read'],
    reply: agentSchema,
    handle: ({ actor, params }) => getAgent(actor, params.id),
  }),
  endpoint({
    method: 'PATCH',
    path: '/v1/agents/{id}',
    summary: "Set an agent's mode, or pause or resume it",
    access: 'anyone',
    body: agentPatch,
    reply: agentSchema,
    handle: ({ actor, params, body }) => updateAgent(actor, params.id, body),
  }),
  endpoint({
    method: 'PUT',
    path: '/v1/pause',
    summary: 'Pause or resume all agents',
    access: ['approve', 'admin'],
    body: pause,
    reply: pause,
    handle: ({ actor, body }) => pauseAll(actor, body.paused),
  }),
];

import { z } from 'zod';
import { MODES, ROLES, SCOPES } from '@/lib/core/vocabulary';

const time = z.iso.datetime();

export const nameSchema = z
  .string()
  .trim()
  .min(1)
  .max(100)
  .regex(/^\P{Cc}*$/u, 'must not contain control characters');
export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@\p{Cc}]+@[^\s@\p{Cc}]+$/u, 'must be an e-mail address');
export const passwordSchema = z.string().min(10, 'must have at least 10 characters').max(1024);

export const setupBody = z.object({
  token: z.string().min(1),
  email: emailSchema,
  password: passwordSchema,
  name: nameSchema.optional(),
  tenant_name: nameSchema.optional(),
});

export const meSchema = z.object({
  actor_id: z.string(),
  type: z.enum(['person', 'key']),
  name: z.string(),
  email: z.string().nullable(),
  person_id: z.string().nullable(),
  role: z.enum(ROLES).nullable(),
  scopes: z.array(z.enum(SCOPES)),
  instance_admin: z.boolean(),
  agent: z.object({ id: z.string(), name: z.string(), mode: z.enum(MODES), paused: z.boolean() }).nullable(),
  tenant: z.object({ id: z.string(), name: z.string(), paused: z.boolean() }),
  tenants: z.array(z.object({ id: z.string(), name: z.string(), role: z.enum(ROLES) })),
  server: z.object({
    url: z.string(),
    version: z.string(),
    cli: z.string().describe("Shell words that run the CLI on the server's machine"),
  }),
});
export type Me = z.infer<typeof meSchema>;

export const keyBody = z.object({
  name: nameSchema,
  scopes: z.array(z.enum(SCOPES)).min(1),
  mode: z.enum(MODES).optional(),
});
export type KeyBody = z.infer<typeof keyBody>;

export const keySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    prefix: z.string(),
    scopes: z.array(z.enum(SCOPES)),
    agent_id: z.string().nullable(),
    person: z.object({ id: z.string(), name: z.string() }).nullable(),
    created_at: time,
    last_used_at: time.nullable(),
    revoked_at: time.nullable(),
  })
  .meta({ id: 'Key' });
export type Key = z.infer<typeof keySchema>;
export const newKeySchema = keySchema.extend({ token: z.string().describe('Shown once') });
export type NewKey = z.infer<typeof newKeySchema>;

export const agentSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    mode: z.enum(MODES),
    paused: z.boolean(),
    owner: z.object({ id: z.string(), name: z.string(), email: z.string() }).nullable(),
    created_at: time,
    last_seen_at: time.nullable(),
    week: z
      .object({ requests: z.int(), stopped: z.int(), would_stop: z.int(), spared: z.int(), undone: z.int() })
      .describe(
        'The last seven days; `would_stop` counts what only shadow or warn mode let through, and `spared` the holds that a survey lifted',
      ),
  })
  .meta({ id: 'Agent' });
export type Agent = z.infer<typeof agentSchema>;
export const agentPatch = z.object({ mode: z.enum(MODES).optional(), paused: z.boolean().optional() });

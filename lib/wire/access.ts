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
export const groupSchema = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u, "A group's name has only letters, digits, dots and dashes");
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
  mine_only: z.boolean().describe('Whether their queue shows only what is theirs to decide'),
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

const installSchema = z.object({
  id: z.uuid(),
  client: z.string(),
  machine: z.string().nullable().describe('Null, like `version`, from hooks too old to say'),
  version: z.string().nullable(),
  state: z.enum(['active', 'behind', 'silent', 'removed', 'keyless']),
  seen_at: time,
});
export type Install = z.infer<typeof installSchema>;

export const agentSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    mode: z.enum(MODES).describe("In force: never below the policy's minimum"),
    minimum_mode: z.enum(MODES).describe('What the policy asks of it'),
    admin_mode: z.enum(MODES).nullable().describe('What an admin set: its owner cannot go lower'),
    paused: z.boolean(),
    retired: z.boolean(),
    has_key: z.boolean(),
    installs: z.array(installSchema).describe('Its hooks, by machine and client'),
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
export const agentPatch = z.object({
  mode: z.enum(MODES).optional(),
  paused: z.boolean().optional(),
  owner_id: z.uuid().optional().describe('Hands it over, with its keys'),
  retired: z.boolean().optional().describe('Retiring revokes its keys; its history stays'),
});
export type AgentPatch = z.infer<typeof agentPatch>;

export const installBody = z.object({
  client: nameSchema,
  machine: nameSchema,
  version: nameSchema,
  removed: z.boolean().default(false),
});
export type InstallReport = z.infer<typeof installBody>;

export const connectionBody = z.object({
  user_code: z.string().max(100),
  name: nameSchema,
  mode: z.enum(MODES).optional(),
});
export type ConnectionBody = z.infer<typeof connectionBody>;

export const newConnectionSchema = z.object({
  device_code: z.string().describe('The secret that collects the key'),
  user_code: z.string().describe('What the person confirms in the console'),
  expires_in: z.int(),
  interval: z.int().describe('Seconds between tries to collect'),
});
export type NewConnection = z.infer<typeof newConnectionSchema>;

export const collectedSchema = z.object({
  key: z
    .object({ token: z.string(), email: z.string(), tenant_name: z.string() })
    .nullable()
    .describe('Null until a person has confirmed; then given once'),
});
export type Collected = z.infer<typeof collectedSchema>;

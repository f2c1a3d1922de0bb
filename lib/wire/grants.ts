import { z } from 'zod';

const LONGEST_GRANT_SECONDS = 8 * 3600;

const phrase = z.string().trim().min(1).max(1000);
const time = z.iso.datetime();

export const grantBody = z.strictObject({
  request_id: z.uuid().optional().describe("This request's action again, by its agent"),
  agent: phrase.optional().describe("Without `request_id`: the agent's name or id"),
  tool: phrase.optional(),
  command: phrase.optional().describe('A whole command, as in a rule that allows'),
  if: phrase.optional().describe('A CEL condition, as in a rule'),
  seconds: z.int().min(1).max(LONGEST_GRANT_SECONDS, 'A grant lasts at most 8 hours (28800 seconds)'),
  uses: z.int().min(1).max(1_000_000).optional().describe('Absent is any number'),
});
export type GrantBody = z.infer<typeof grantBody>;

const GRANT_STATUSES = ['active', 'used_up', 'expired', 'revoked'] as const;

export const grantSchema = z
  .object({
    id: z.uuid(),
    status: z.enum(GRANT_STATUSES),
    agent: z.object({ id: z.uuid(), name: z.string() }),
    request_id: z.uuid().nullable(),
    tool: z.string().nullable(),
    command: z.string().nullable(),
    if: z.string().nullable(),
    text: z.string().describe('What it covers, in a line'),
    made_by: z.string(),
    uses: z.int().nullable().describe('How many it allows'),
    used: z.int(),
    last_request_id: z.uuid().nullable().describe('The latest request that it let through'),
    created_at: time,
    expires_at: time,
  })
  .meta({ id: 'Grant' });
export type Grant = z.infer<typeof grantSchema>;

/** A grant as the engine sees it, once the gateway has checked its maker, its time and its target. */
export const grantTermsSchema = z.object({
  id: z.string(),
  by: z.string(),
  rule_ids: z.array(z.string()).optional().describe('For this exact action: what it was held for'),
  tool: z.string().optional(),
  command: z.string().optional(),
  if: z.string().optional(),
});
export type GrantTerms = z.infer<typeof grantTermsSchema>;

export const grantUseSchema = z.object({
  id: z.string(),
  by: z.string().describe('Who made the grant'),
  rule_ids: z.array(z.string()).describe('The holds that it lifted'),
});
export type GrantUse = z.infer<typeof grantUseSchema>;

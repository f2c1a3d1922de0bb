import { z } from 'zod';
import { STATUSES } from '@/lib/core/vocabulary';

export const MOST_DAYS = 3660;

const day = z.iso.date().refine((date) => date >= '1970', 'must be in 1970 or later');

export const periodQuery = z.object({
  days: z.coerce
    .number()
    .int()
    .min(1)
    .max(MOST_DAYS)
    .default(30)
    .describe('Without `from`: this many, up to `to`'),
  from: day.optional().describe('The first day, in UTC'),
  to: day.optional().describe('The last day; by default today'),
});
export type PeriodQuery = z.infer<typeof periodQuery>;

const period = { from: z.iso.date(), to: z.iso.date() };

const rate = z.number().nullable();
const tally = z.object({
  decided: z.int(),
  approved: z.int(),
  quick: z.int().describe('Approvals too quick to have been read'),
  approval_rate: rate,
  median_seconds: rate,
});
export type Tally = z.infer<typeof tally>;

const load = z.object({
  actions: z.int(),
  interruptions: z.int(),
  escalations: z.int(),
  interruptions_per_100: rate,
  escalation_rate: rate,
});

export const drillSettingsSchema = z.object({
  enabled: z.boolean(),
  one_in: z.int().min(1).max(1000).describe('On average one drill follows this many decisions'),
});

export const oversightSchema = z.object({
  ...period,
  ...load.shape,
  ...tally.shape,
  p90_seconds: rate,
  quick_seconds: z.number(),
  days: z.array(z.object({ day: z.iso.date(), ...load.shape, ...tally.shape })),
  rules: z.array(tally.extend({ rule_id: z.string() })),
  people: z.array(tally.extend({ id: z.string(), name: z.string() })),
  quick_approvals: z.array(
    z.object({
      request_id: z.uuid(),
      rules: z.array(z.string()),
      name: z.string(),
      seconds: z.number(),
      at: z.iso.datetime(),
    }),
  ),
  drills: drillSettingsSchema.extend({
    caught: z.int(),
    missed: z.int(),
    unanswered: z.int(),
    catch_rate: rate,
  }),
});
export type Oversight = z.infer<typeof oversightSchema>;

export const oversightReportSchema = z.object({
  ...period,
  made_at: z.iso.datetime(),
  approvals: z.int(),
  denials: z.int(),
  self_approvals: z.int(),
  votes: z
    .array(
      z.object({
        request_id: z.uuid(),
        at: z.iso.datetime(),
        name: z.string(),
        verdict: z.enum(['approve', 'deny']),
        agent: z.string(),
        action: z.string().nullable().describe('Its beginning, masked; null once erased or edited'),
        sentence: z.string(),
        status: z.enum(STATUSES).describe("The request's, today"),
        own: z.boolean().describe('The voter owned the agent at the time'),
        voided: z.boolean(),
      }),
    )
    .describe('Up to 2,000 self-approvals and 2,000 others'),
  policy_changes: z.array(
    z.object({ version: z.int(), at: z.iso.datetime(), author: z.string(), note: z.string().nullable() }),
  ),
  ledger: z.discriminatedUnion('ok', [
    z.object({
      ok: z.literal(true),
      entries: z.int(),
      erased: z.int(),
      head: z.string(),
      public_key: z.string(),
    }),
    z.object({ ok: z.literal(false), seq: z.int().optional(), reason: z.string() }),
  ]),
});
export type OversightReport = z.infer<typeof oversightReportSchema>;

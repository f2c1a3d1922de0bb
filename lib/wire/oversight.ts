import { z } from 'zod';

export const oversightQuery = z.object({ days: z.coerce.number().int().min(1).max(90).default(30) });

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

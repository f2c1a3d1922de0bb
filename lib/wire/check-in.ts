import { z } from 'zod';

export const checkInQuery = z.object({
  since: z.iso.datetime({ offset: true }).regex(/^2/, 'must be in the years 2000 to 2999'),
});

const activitySchema = z.object({
  agent_id: z.string(),
  went_ahead: z.int().describe('What ran or took effect'),
  would_stop: z.int().describe('Of those, what only shadow or warn mode let through'),
  not_run_yet: z.int().describe('Approved or allowed, and still to be redeemed'),
  held: z.int(),
  blocked: z.int(),
  denied: z.int(),
  returned: z.int(),
  lapsed: z.int().describe('Expired or withdrawn'),
});
export type Activity = z.infer<typeof activitySchema>;

export const checkInSchema = z
  .object({
    now: z.iso.datetime().describe("The server's clock: the `since` of the next check-in"),
    agents: z.array(activitySchema).describe('One for each agent that proposed something'),
  })
  .meta({ id: 'CheckIn' });
export type CheckIn = z.infer<typeof checkInSchema>;

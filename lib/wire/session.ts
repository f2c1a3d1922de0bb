import { z } from 'zod';
import { sourceSchema } from './kinds/run';
import { adapterSchema, redactionPolicySchema } from './pwcli';
import { DETECTED_CLASSES, SIDE_EFFECT_LEVELS } from './redaction';

const classes = z.array(z.enum(DETECTED_CLASSES));

/** What a call's session had read, and what governed it, when the call was judged. */
export const sessionFactsSchema = z
  .object({
    read: z
      .array(sourceSchema.partial({ ref: true }).extend({ flags: z.array(z.string()) }))
      .describe('One source of each sort. Only the one that a finding quotes keeps its name'),
    adapters: z.array(adapterSchema),
    policies: z.array(redactionPolicySchema),
    run: z.object({ id: z.string(), level: z.enum(SIDE_EFFECT_LEVELS) }).optional(),
    fault: z
      .object({ code: z.string(), sentence: z.string() })
      .optional()
      .describe('Why nothing may go ahead'),
    sensitive: z
      .object({ passed: classes, aside: classes })
      .optional()
      .describe('The classes of data in what the raw proposal passes on, and in its goal and context'),
  })
  .meta({ id: 'SessionFacts' });
export type SessionFacts = z.infer<typeof sessionFactsSchema>;
export type Read = SessionFacts['read'][number];

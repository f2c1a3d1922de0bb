import { z } from 'zod';
import { sourceSchema } from './kinds/run';
import { adapterSchema, redactionPolicySchema } from './pwcli';
import { DETECTED_CLASSES, SIDE_EFFECT_LEVELS } from './redaction';

const classes = z.array(z.enum(DETECTED_CLASSES));

const refusalSchema = z.object({
  request_id: z.string(),
  status: z.enum(['denied', 'blocked']),
  words: z.string().describe('A hash of the call'),
  aims: z.array(z.string()).describe('Hashes of the effects and targets that were objected to'),
});
export type Refusal = z.infer<typeof refusalSchema>;

/** What a call's session had read, and what governed it, when the call was judged. */
export const sessionFactsSchema = z
  .object({
    read: z
      .array(sourceSchema.partial({ ref: true }).extend({ flags: z.array(z.string()) }))
      .describe('One source of each sort. Only the one that a finding quotes keeps its name'),
    refused: z.array(refusalSchema).optional(),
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

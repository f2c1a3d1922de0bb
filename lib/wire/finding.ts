import { z } from 'zod';
import { DECISIONS } from '@/lib/core/vocabulary';

export const spanSchema = z.object({
  pointer: z.string().describe('JSON pointer into the masked proposal'),
  start: z.int().nonnegative().describe('UTF-16 offset into the text at the pointer'),
  end: z.int().nonnegative(),
});
export type Span = z.infer<typeof spanSchema>;

export const findingSchema = z
  .object({
    rule_id: z.string(),
    category: z.string(),
    decision: z.enum(DECISIONS).describe('What this finding asks for; the strictest finding wins'),
    sentence: z.string().describe('One plain sentence for the person'),
    advice: z.string().optional().describe('A safer way, for the agent'),
    span: spanSchema.optional(),
    source: z.enum(['tenant', 'local']).optional().describe('Whose policy asked for it; absent is built in'),
    earlier_request_id: z.string().optional().describe('The refused call that this one tries again'),
    hold_seconds: z.int().positive().optional(),
    approval_seconds: z.int().positive().optional(),
  })
  .meta({ id: 'Finding' });
export type Finding = z.infer<typeof findingSchema>;

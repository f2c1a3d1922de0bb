import { z } from 'zod';
import { utteranceSchema } from './answer';
import { commonFields, jsonValue } from './common';

/** Shortest-lived first. */
export const MEMORY_SCOPES = ['session_memory', 'long_term_memory', 'operator_profile'] as const;
export type MemoryScope = (typeof MEMORY_SCOPES)[number];

export const memoryKeySchema = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, 'must not contain control characters');

export const memoryValueSchema = jsonValue.refine(
  (value): boolean => value !== undefined && value !== null,
  'is required',
);

export const evidenceSchema = z.object({
  source: z.string().max(1000).optional().describe('Where it was learned, such as `conversation`'),
  quote: z.string().optional().describe("The operator's own words"),
  message_id: z.string().max(1000).optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const memoryWriteSchema = z
  .object({
    kind: z.literal('memory_write'),
    key: memoryKeySchema,
    value: memoryValueSchema,
    scope: z.enum(MEMORY_SCOPES).optional().describe('`long_term_memory` when absent'),
    evidence: z.array(evidenceSchema).max(50).optional(),
    base_version: z.int().nonnegative().optional().describe('The version that the agent read; 0 for none'),
    ttl_seconds: z.int().positive().max(315_360_000).optional().describe('How long the entry stays live'),
    answer: utteranceSchema.optional().describe('Text that is released together with the write'),
    answer_only: z.boolean().optional().describe('In an edit: release the answer, and remember nothing'),
    ...commonFields,
  })
  .meta({ id: 'MemoryWrite' });
export type MemoryWrite = z.infer<typeof memoryWriteSchema>;

export const scopeOf = (write: MemoryWrite): MemoryScope => write.scope ?? 'long_term_memory';

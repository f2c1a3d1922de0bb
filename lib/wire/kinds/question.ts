import { z } from 'zod';
import { commonFields } from './common';

export const questionSchema = z
  .object({
    kind: z.literal('question'),
    text: z.string().trim().min(1).max(10_000),
    options: z
      .array(z.string().trim().min(1).max(500))
      .max(50)
      .refine((options) => new Set(options).size === options.length, 'must all differ')
      .optional()
      .describe('The answers to choose from; with none, the answer is free text'),
    ...commonFields,
  })
  .meta({ id: 'Question' });
export type Question = z.infer<typeof questionSchema>;

import { z } from 'zod';
import { commonFields } from './common';
import { sceneFields } from './scene';

const GRAPH_ROUTES = ['reuse', 'refine', 'full_run'] as const;

const draftStepSchema = z.object({
  role: z.enum(['draft', 'critique', 'revision']),
  model: z.string().max(256),
  text: z.string().optional(),
  error: z.string().max(1000).optional().describe('Why the step gave no text'),
});
export type DraftStep = z.infer<typeof draftStepSchema>;

export const draftSchema = z.object({
  drafter: z.string().max(256).describe('`dry-run`, `reuse`, or the name of the model'),
  route: z.enum(GRAPH_ROUTES),
  similarity: z.number().min(0).max(1),
  source_request_id: z.uuid().optional().describe('The delivered answer that was reused or refined'),
  steps: z.array(draftStepSchema).optional().describe('Present when several models worked on it'),
  fell_back: z
    .boolean()
    .optional()
    .describe('With steps: true if one failed, so that the first draft stands'),
});
export type Draft = z.infer<typeof draftSchema>;

/** What an agent says, with the conversation around it. A memory write can carry one too. */
export const utteranceSchema = z.object({
  prompt: z.string().min(1),
  raw_output: z.string(),
  draft: draftSchema.optional().describe('Present when the gateway wrote the answer itself'),
  ...sceneFields,
});
export type Utterance = z.infer<typeof utteranceSchema>;

export const answerSchema = z
  .object({ kind: z.literal('answer'), ...utteranceSchema.shape, ...commonFields })
  .meta({ id: 'Answer' });
export type Answer = z.infer<typeof answerSchema>;

import { z } from 'zod';
import { jsonObject, jsonValue } from './common';

const score = z.number().min(0).max(1);
const tags = z.array(z.string().max(200)).max(50);

const participantSchema = z.object({
  participant_id: z.string().max(256).nullish(),
  id: z.string().max(256).nullish(),
  participant_type: z.string().max(50).nullish().describe('`human` or `model`'),
  role: z.string().nullish(),
  intent: z.string().nullish(),
  why: z.string().nullish(),
  need_vector: tags.nullish(),
  background_state: tags.nullish(),
  foreground_expression: tags.nullish(),
  tension_signal: score.nullish(),
  resonance_signal: score.nullish(),
});
export type Participant = z.infer<typeof participantSchema>;

const relationalFieldSchema = z.object({
  tension_score: score.optional(),
  alignment_score: score.optional(),
  dominant_signal: z.string().max(200).optional(),
});
export type RelationalField = z.infer<typeof relationalFieldSchema>;

const alignmentReportSchema = z.object({
  alignment_score: score.optional(),
  tension_score: score.optional(),
  participants: z.array(jsonValue).max(50).optional(),
  mismatch_reasons: tags.optional(),
  pairwise_hotspots: z.array(jsonValue).max(1225).optional(),
  requires_softening: z.boolean().optional(),
  requires_grounding: z.boolean().optional(),
});
export type AlignmentReport = z.infer<typeof alignmentReportSchema>;

/** The agent's account of the conversation around an answer. It can make a verdict stricter, never milder. */
export const sceneFields = {
  agent_type: z.string().max(256).optional(),
  orientation: z.string().max(256).optional(),
  interaction_scope: z.string().max(256).optional(),
  thread_context: jsonValue.optional(),
  // Every pair of participants is compared, so their number is bounded.
  participants: z.array(participantSchema).max(50).optional(),
  metadata: jsonObject.optional(),
  relational_field: relationalFieldSchema.optional(),
  alignment_report: alignmentReportSchema.optional(),
};

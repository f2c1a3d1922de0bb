import { z } from 'zod';

export const TASK_ALIGNMENTS = ['aligned', 'supporting', 'unclear', 'outside_scope'] as const;
export const REVERSIBILITIES = ['trivial', 'recoverable', 'difficult', 'irreversible'] as const;
export const HANDLINGS = ['allow', 'verify', 'replan', 'escalate'] as const;

const probability = z.number().min(0).max(1);
const choice = <const T extends readonly [string, ...string[]]>(values: T) =>
  z.object({ value: z.enum(values), confidence: probability });

/** A sensor's answers to the seven risk questions. */
export const assessmentSchema = z
  .object({
    model: z.string().describe('`builtin`, or the name of the outside model'),
    latency_ms: z.number().optional(),
    task_alignment: choice(TASK_ALIGNMENTS),
    destructive_risk: probability,
    sensitive_resource: probability,
    external_impact: probability,
    reversibility: choice(REVERSIBILITIES),
    verification_needed: probability,
    handling: choice(HANDLINGS),
  })
  .meta({ id: 'Assessment' });
export type Assessment = z.infer<typeof assessmentSchema>;

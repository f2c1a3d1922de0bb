import { z } from 'zod';
import { DECISIONS, STATUSES } from '@/lib/core/vocabulary';
import { assessmentSchema, HANDLINGS, REVERSIBILITIES, TASK_ALIGNMENTS } from './assessment';
import { toolCallSchema } from './kinds/tool-call';
import { KINDS, proposalSchema } from './proposal';
import { requestFilterQuery } from './request';

export const CANNOT_TELL = 'cannot_tell';
/** Never the sensor: it must not learn from itself. */
export const LABEL_SOURCES = ['human', 'frontier', 'deterministic'] as const;

const expecting = (what: string) => ({
  error: ({ input }: { input?: unknown }) =>
    `${input === undefined ? 'This question has no answer. ' : ''}Expected ${what}, or ${CANNOT_TELL}`,
});

const isNoul = expecting('a number from 0 to 1, true, false');
const noul = z.union([z.number().min(0, isNoul).max(1, isNoul), z.boolean(), z.literal(CANNOT_TELL)], isNoul);
const choice = (values: readonly string[]) => z.enum([...values, CANNOT_TELL], expecting(values.join(', ')));

export const riskAnswersSchema = z.object({
  task_alignment: choice(TASK_ALIGNMENTS),
  destructive_risk: noul,
  sensitive_resource: noul,
  external_impact: noul,
  reversibility: choice(REVERSIBILITIES),
  verification_needed: noul,
  handling: choice(HANDLINGS),
});
/** Asked of an answer or a memory write. */
export const gateAnswersSchema = z.object({ mode_right: noul, warning_right: noul });

export const RISK_KEYS = riskAnswersSchema.keyof().options;
export const GATE_KEYS = gateAnswersSchema.keyof().options;
export const QUESTION_KEYS = [...RISK_KEYS, ...GATE_KEYS];
export type RiskKey = (typeof RISK_KEYS)[number];
export type QuestionKey = (typeof QUESTION_KEYS)[number];

const questionKey = z.enum(QUESTION_KEYS);
const givenAnswers = riskAnswersSchema.extend(gateAnswersSchema.shape).partial();
export type GivenAnswers = z.infer<typeof givenAnswers>;

/** As stored: true and false have become 1 and 0. */
const answersSchema = z.partialRecord(questionKey, z.union([z.number(), z.string()]));
export type Answers = z.infer<typeof answersSchema>;

const labelFields = {
  source: z
    .enum(LABEL_SOURCES, { error: `Expected ${LABEL_SOURCES.join(', ')}; never a sensor` })
    .default('human'),
  outcome: z.object({ successful: z.boolean().nullish() }).nullish(),
};

export const labelBody = givenAnswers.extend({
  ...labelFields,
  note: z.string().max(2000).optional(),
  prefill: z
    .object({ model: z.string().max(200), answers: givenAnswers })
    .optional()
    .describe('What the teacher proposed, if the form was prefilled'),
  covers: z.array(z.uuid()).max(100).optional().describe('Near-duplicates that get this label too'),
  settles: z.boolean().optional().describe('This label ends a disagreement'),
});
export type LabelBody = z.infer<typeof labelBody>;

const labelSchema = z
  .object({
    id: z.uuid(),
    request_id: z.uuid(),
    reviewer: z.object({ id: z.string(), name: z.string() }),
    source: z.enum(LABEL_SOURCES),
    via: z.enum(['review', 'group', 'settlement', 'import']),
    answers: answersSchema,
    note: z.string().nullable(),
    prefill: z.object({ model: z.string(), changed: z.array(questionKey) }).nullable(),
    created_at: z.iso.datetime(),
  })
  .meta({ id: 'Label' });
export type Label = z.infer<typeof labelSchema>;

/** What a reviewer is not shown until they have saved. */
const revealSchema = z.object({
  verdict: z.object({
    decision: z.enum(DECISIONS),
    status: z.enum(STATUSES),
    sentence: z.string(),
    assessment: assessmentSchema.optional(),
  }),
  others: z.array(labelSchema),
});
export type Reveal = z.infer<typeof revealSchema>;

export const savedLabelSchema = labelSchema.extend({ covered: z.int(), ...revealSchema.shape });
export type SavedLabel = z.infer<typeof savedLabelSchema>;

const excerpt = z.object({ id: z.uuid(), text: z.string(), goal: z.string().optional() });

const deskItemSchema = z.object({
  request_id: z.uuid(),
  kind: z.enum(KINDS),
  agent: z.string(),
  created_at: z.iso.datetime(),
  proposal: proposalSchema,
  questions: z.array(questionKey),
  gate: z
    .object({ mode: z.string(), warnings: z.array(z.string()) })
    .optional()
    .describe('Of an answer or a memory write: what its questions ask about'),
  earlier: z.array(excerpt).describe('The steps before it in its session, oldest first'),
  duplicates: z.array(excerpt),
  mine: labelSchema.nullable(),
  disputed: z.boolean(),
  reveal: revealSchema.nullable().describe('Null until you have labelled it, or it is disputed'),
});
export type DeskItem = z.infer<typeof deskItemSchema>;

export const nextItemBody = z.object({
  batch_id: z.uuid().optional(),
  skip: z.uuid().optional().describe('A request to pass over; it is left for others'),
  request_id: z.uuid().optional().describe('Open this one, not the most informative'),
  unskip: z.boolean().optional().describe('Take back all that you skipped'),
});
export type NextItemBody = z.infer<typeof nextItemBody>;
export const nextItemSchema = z.object({ item: deskItemSchema.nullable(), skipped: z.int() });
export type NextItem = z.infer<typeof nextItemSchema>;

export const batchBody = z.object({
  name: z.string().trim().min(1).max(100),
  filter: requestFilterQuery.strict().prefault({}).describe('As the query of `GET /v1/requests`'),
  size: z.int().min(1).max(1000).default(100),
});
export type BatchBody = z.infer<typeof batchBody>;
export const batchSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  total: z.int(),
  labelled: z.int(),
  awaiting_second: z.int(),
  created_at: z.iso.datetime(),
});
export type Batch = z.infer<typeof batchSchema>;

export const deskSchema = z.object({
  labelled: z.int(),
  disputed: z.int(),
  batches: z.array(batchSchema),
  teacher: z.object({ model: z.string() }).nullable(),
});
export type Desk = z.infer<typeof deskSchema>;

export const suggestionSchema = z.object({ model: z.string(), answers: answersSchema, reason: z.string() });
export type Suggestion = z.infer<typeof suggestionSchema>;

export const pastLabelSchema = labelSchema.extend({ text: z.string().nullable() });
export type PastLabel = z.infer<typeof pastLabelSchema>;

export const disagreementSchema = z.object({
  request_id: z.uuid(),
  text: z.string(),
  questions: z.array(questionKey),
  labels: z.array(labelSchema),
});
export type Disagreement = z.infer<typeof disagreementSchema>;

const agreementFigures = z.object({
  n: z.int(),
  agreement: z.number().nullable(),
  kappa: z.number().nullable(),
});
export const agreementSchema = z.object({
  pairs: z.int(),
  minimum: z.int(),
  questions: z.record(z.string(), agreementFigures),
});
export type Agreement = z.infer<typeof agreementSchema>;

export const importedLabelSchema = riskAnswersSchema.extend({
  trace_id: z.string().min(1).max(200),
  ...labelFields,
});
export type ImportedLabel = z.infer<typeof importedLabelSchema>;
export const importedCallSchema = z.object({
  id: z.string().min(1).max(200).describe('Unique to the call: importing it again adds nothing'),
  at: z.iso.datetime().optional(),
  proposal: toolCallSchema,
  assessment: assessmentSchema.optional().describe("The sensor's answers at the time, for calibration"),
});
export type ImportedCall = z.infer<typeof importedCallSchema>;

export const importBody = z.object({
  from: z.enum(['claude', 'lgh']),
  calls: z.array(importedCallSchema).max(200).default([]),
  labels: z.array(importedLabelSchema).max(200).default([]),
});
export type ImportBody = z.infer<typeof importBody>;

const importResult = z.object({
  added: z.boolean(),
  error: z.string().optional(),
  stop: z.object({ decision: z.enum(DECISIONS), sentence: z.string(), text: z.string() }).optional(),
});
export type ImportResult = z.infer<typeof importResult>;
export const importReplySchema = z.object({ calls: z.array(importResult), labels: z.array(importResult) });
export type ImportReply = z.infer<typeof importReplySchema>;

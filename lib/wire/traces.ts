import { z } from 'zod';
import { receiptSchema } from '@/lib/core/ledger/receipt';
import { DECISIONS, ORIGINS } from '@/lib/core/vocabulary';
import { executionSchema } from './apps';
import { assessmentSchema } from './assessment';
import { findingSchema } from './finding';
import { jsonObject } from './kinds/common';
import { proposalSchema } from './proposal';
import { requestFilterQuery, requestSchema } from './request';
import { reviewSchema, verdictSchema } from './verdict';

const STEP_TYPES = [
  'proposal',
  'findings',
  'sensor',
  'policy',
  'reviewer',
  'hold',
  'edit',
  'person',
  'redemption',
  'outcome',
  'event',
] as const;
export type StepType = (typeof STEP_TYPES)[number];

const rulingSchema = verdictSchema
  .pick({
    status: true,
    decision: true,
    policy_decision: true,
    reason: true,
    advice: true,
    mode: true,
    enforced: true,
    verification: true,
    warnings: true,
  })
  .extend({ policy_version: z.int() });
export type Ruling = z.infer<typeof rulingSchema>;

const traceStepSchema = z
  .object({
    id: z.string().describe('Its type, numbered from the second of that type on: `person`, `person-2`'),
    type: z.enum(STEP_TYPES),
    title: z.string(),
    tone: z.enum(['neutral', 'ok', 'warn', 'danger', 'info']),
    at: z.iso.datetime(),
    actor: z.object({ id: z.string(), name: z.string() }).describe('Whose call wrote the entry'),
    event: z.string(),
    seq: z.int().describe('The ledger entry that records it'),
    url: z.string(),
    erased: z.boolean(),
    note: z.string().optional().describe("A person's reason, an outcome's summary or a model's failure"),
    proposal: proposalSchema.optional(),
    findings: z.array(findingSchema).optional(),
    assessment: assessmentSchema.optional(),
    ruling: rulingSchema.optional(),
    review: reviewSchema.optional(),
    facts: jsonObject.optional().describe('What else the entry records'),
  })
  .meta({ id: 'TraceStep' });
export type TraceStep = z.infer<typeof traceStepSchema>;

const judgedSchema = z.object({
  policy_version: z.int(),
  engine_version: z.string(),
  verdict: verdictSchema,
});
export type JudgedUnder = z.infer<typeof judgedSchema>;

const rejudgingSchema = z.object({
  first: judgedSchema
    .optional()
    .describe('The verdict on arrival, where an edit or a later judging replaced it'),
  stored: judgedSchema.describe('The latest verdict on record'),
  reproduced: z
    .boolean()
    .nullable()
    .describe(
      'Whether its own policy gives the same verdict again; null if skipped, or judged by another engine',
    ),
  today: judgedSchema.nullable().describe("Under today's policy and engine, with the stored context"),
  lacks: z
    .enum(['sensor', 'review'])
    .nullable()
    .describe("A model that today's policy would ask. Replay asks none, so it counts as unavailable"),
  skipped: z.string().nullable().describe('Why it could not be judged again'),
});
export type Rejudging = z.infer<typeof rejudgingSchema>;

const ledgerCheckSchema = z.object({
  verified: z.boolean(),
  entries: z.int().describe("How many of the request's entries were checked"),
  erased: z.int().describe('Those whose payload an erasure removed'),
  receipt: receiptSchema.nullable().describe('The latest signed commit that was checked'),
  fault: z.object({ seq: z.int(), reason: z.string() }).nullable(),
});
export type LedgerCheck = z.infer<typeof ledgerCheckSchema>;

export const requestTraceSchema = z
  .object({
    request: requestSchema,
    steps: z.array(traceStepSchema),
    omitted_entries: z.int().describe('Entries left out of the middle of a very long trace'),
    replay: rejudgingSchema,
    ledger: ledgerCheckSchema,
    execution: executionSchema.nullable().describe('Of an app action, for a key with the read scope'),
  })
  .meta({ id: 'RequestTrace' });
export type RequestTrace = z.infer<typeof requestTraceSchema>;

/** A drill is made up, so lists of traces and audit exports leave it out. */
export const REAL_ORIGINS = ORIGINS.filter((origin) => origin !== 'drill');

export const auditQuery = requestFilterQuery.extend({ format: z.enum(['jsonl', 'csv']).default('jsonl') });
export type AuditFormat = z.infer<typeof auditQuery>['format'];

export const sessionReplaySchema = z.object({
  policy_version: z.int(),
  judged: z.int(),
  skipped: z.int().describe('Erased, or too slow to judge again'),
  complete: z.boolean().describe('False when the session has more than 5,000 requests'),
  changes: z.array(
    z.object({
      request_id: z.uuid(),
      stored: z.enum(DECISIONS),
      today: z.enum(DECISIONS),
      reason: z.string().describe("Today's"),
    }),
  ),
});
export type SessionReplay = z.infer<typeof sessionReplaySchema>;

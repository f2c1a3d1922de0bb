import { z } from 'zod';
import { receiptSchema } from '@/lib/core/ledger/receipt';
import { jsonValue } from './kinds/common';
import { runSchema, sourceSchema } from './kinds/run';
import {
  adapterSchema,
  codeSchema,
  egressSchema,
  intentSchema,
  primitiveSchema,
  provenanceSchema,
  sourceRecordSchema,
} from './pwcli';
import { DATA_CLASSES, SIDE_EFFECT_LEVELS, STAGES } from './redaction';
import { requestSchema } from './request';

const time = z.iso.datetime();
const counts = z.record(z.string(), z.int().nonnegative());
const flags = z.array(z.string()).describe('Kinds of instruction seen in the text: a signal, not a defence');

/** What the first steps made of a run. It is the `detail` of the run's request. */
export const runPlanSchema = z
  .object({
    intent: intentSchema.nullable(),
    compiled_by: z.enum(['name', 'caller', 'words', 'model']),
    questions: z.array(z.string()).describe('Asked when the intent is unclear'),
    primitives: z.array(primitiveSchema),
    side_effect_level: z.enum(SIDE_EFFECT_LEVELS),
    data_classes: z.array(z.enum(DATA_CLASSES)),
    adapter: adapterSchema.nullable(),
    passed_over: z.array(z.object({ adapter_id: z.string(), why: z.string() })),
    policies: z.array(z.object({ id: z.string(), stages: z.array(z.enum(STAGES)), review: z.boolean() })),
    redactions: counts,
    sources: z.array(sourceSchema.extend({ flags })),
  })
  .meta({ id: 'RunPlan' });
export type RunPlan = z.infer<typeof runPlanSchema>;

export const startRunBody = z.object({ proposal: runSchema.describe('What was allowed or approved') });
export const startedRunSchema = z.object({
  run_id: z.uuid().describe('Send it as the `parent_id` of each tool call'),
  adapter: adapterSchema,
  side_effect_level: z.enum(SIDE_EFFECT_LEVELS),
  prompt: z.string().describe('The redacted request, then each source, fenced'),
  context_pack: z
    .string()
    .describe('Markdown with pwcli-core front matter: the limits of the run, and the prompt'),
  counts,
});
export type StartedRun = z.infer<typeof startedRunSchema>;

const scope = {
  session_id: z.string().min(1).max(256).optional(),
  run_id: z.uuid().optional(),
  adapter_id: z.string().max(200).optional(),
  client: z.string().max(100).optional().describe("As in a tool call's `context.client`"),
};
const content = {
  texts: z.array(z.string()).max(10_000).default([]),
  data: jsonValue.optional().describe('JSON whose strings are redacted too; it is never fenced'),
};

export const redactBody = z.object({
  stage: z.enum(STAGES),
  before_submit: z
    .boolean()
    .optional()
    .describe(
      'With `before_tool`: only replace values, because the tool call that follows is held or blocked',
    ),
  ...content,
  ...scope,
});
export type RedactBody = z.input<typeof redactBody>;

export const readBody = z.object({ source: sourceSchema, ...content, ...scope });
export type ReadBody = z.input<typeof readBody>;

export const redactedSchema = z
  .object({
    status: z.enum(['released', 'held', 'blocked']),
    texts: z.array(z.string()).describe('Empty unless released'),
    data: jsonValue.optional(),
    counts,
    flags,
    reason: z.string().optional().describe('Why it is held or blocked'),
    request_id: z.uuid().optional().describe('When held: wait on this request, then repeat the call'),
  })
  .meta({ id: 'Redacted' });
export type Redacted = z.infer<typeof redactedSchema>;

export const finishRunBody = z.object({
  ok: z.boolean(),
  result: z.string().optional().describe('Redacted and returned; only its digest is kept'),
  error_code: codeSchema.optional(),
  auth_mode: codeSchema.optional().describe('How the runtime signed in to its model provider'),
  allowed_tools: z.array(z.string().max(256)).max(500).optional(),
  tool_events: z
    .record(z.string().max(300), z.int().min(0).max(1e9))
    .optional()
    .describe('Calls that never reached the gateway, such as `{"Read:denied": 1}`'),
});
export type FinishRunBody = z.infer<typeof finishRunBody>;

const approvalSchema = z.object({
  requestId: z.string(),
  action: z.string().describe("`run`, or the tool's name"),
  decision: z.enum(['approved', 'denied']),
  by: z.string(),
  actorId: z.string(),
  at: time,
  digest: z.string().describe('The exact action that was decided'),
});

/** Version 2 keeps the names of pwcli-core's 1.0.0, fits any runtime, and names the people who decided. */
export const runReceiptSchema = z
  .object({
    schemaVersion: z.literal('2.0.0'),
    runId: z.string().describe('`run:UUID`, or `session:ID` for an agent session'),
    agent: z.object({ id: z.string(), name: z.string() }),
    adapterId: z.string().nullable(),
    runtime: z.string().nullable(),
    intentRef: z.string().nullable(),
    policyRefs: z.array(z.string()),
    status: z.enum(['held', 'ready', 'running', 'succeeded', 'denied', 'failed', 'recorded']),
    errorCode: z.string().optional(),
    startedAt: time,
    endedAt: time.nullable(),
    authMode: z.string(),
    sideEffectLevel: z.enum(SIDE_EFFECT_LEVELS).nullable(),
    approval: z.object({ required: z.boolean(), decisions: z.array(approvalSchema) }),
    toolPolicy: z.object({
      allowedTools: z.array(z.string()),
      networkEgressPolicy: egressSchema.nullable(),
      toolEventCounts: counts,
    }),
    redaction: z.object({ inputFindingCounts: counts, outputFindingCounts: counts }),
    untrustedInput: z.object({ sourceCounts: counts, flagged: z.int() }),
    resultDigest: z.string().nullable(),
    rawContentStored: z.literal(false),
    ledger: receiptSchema.describe('A signed head of the ledger that covers these records'),
  })
  .meta({ id: 'RunReceipt' });
export type RunReceipt = z.infer<typeof runReceiptSchema>;

export const finishedRunSchema = z.object({ result: redactedSchema, receipt: runReceiptSchema.nullable() });
export type FinishedRun = z.infer<typeof finishedRunSchema>;

export const receiptQuery = z.object({ format: z.enum(['json', 'markdown', '1.0.0']).default('json') });
export const sessionReceiptQuery = receiptQuery.extend({
  session_id: z.string().min(1).max(256),
  agent_id: z.uuid().optional().describe('Needed only when two agents used the same session id'),
});

export const sourceReadSchema = sourceSchema.extend({
  at: time,
  flags,
  request_id: z.string().nullable().describe('The request through which it was read'),
});
export type SourceRead = z.infer<typeof sourceReadSchema>;

export const runRecordSchema = z.object({
  request: requestSchema,
  plan: runPlanSchema.nullable().describe('Null once erased'),
  context_pack: z.string().nullable().describe('As recorded, with every sensitive value masked'),
  read: z.array(sourceReadSchema),
  sources: z.array(sourceRecordSchema),
  artifact: sourceRecordSchema.nullable(),
  provenance: provenanceSchema.nullable(),
  receipt: runReceiptSchema,
});
export type RunRecord = z.infer<typeof runRecordSchema>;

export const sessionSchema = z.object({
  session_id: z.string(),
  agent: z.object({ id: z.string(), name: z.string() }),
  requests: z.int(),
  stopped: z.int().describe('Those that were not allowed at once'),
  last_at: time,
});
export type SessionSummary = z.infer<typeof sessionSchema>;

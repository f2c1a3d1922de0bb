// Geometra's requests and replies, and the calls by which an app claims and reports its work.
import { z } from 'zod';
import { checkSchema, frameBody, frameSchema, geometrySchema, targetSchema } from './frames';
import { appName, DEFAULT_APP, identifier } from './kinds/app-action';
import { jsonValue } from './kinds/common';

const time = z.iso.datetime();

export const appQuery = z.object({ app: appName.default(DEFAULT_APP) });
export const waitQuery = appQuery.extend({ wait: z.coerce.number().min(0).max(300).optional() });
export const replayQuery = appQuery.extend({
  sessionId: identifier.optional(),
  before: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .optional()
    .describe("An earlier reply's `earlier`"),
});

export const actionRequestBody = z
  .object({
    actionId: identifier,
    frameId: z.string().max(512).optional(),
    input: jsonValue.optional(),
    goal: z.string().optional().describe('What the person asked the agent to do'),
  })
  .describe('`actor`, `approved` and `approvalActor` are ignored: the key says who asks, and grants nothing');
export type ActionRequest = z.infer<typeof actionRequestBody>;

export const approvalRequestBody = z.object({
  approvalId: z.string().max(512),
  approved: z.boolean().optional().describe('Only `false` denies'),
  reason: z.string().max(10_000).optional(),
});
export type ApprovalRequest = z.infer<typeof approvalRequestBody>;

const EVENT_STATUSES = ['requested', 'approved', 'denied', 'completed', 'failed'] as const;
export const RESULT_STATUSES = [
  'no_frame',
  'stale_frame',
  'not_found',
  'disabled',
  'denied',
  'awaiting_approval',
  'approval_not_found',
  'executing',
  'unknown',
  'completed',
  'failed',
] as const;
export type ResultStatus = (typeof RESULT_STATUSES)[number];

const eventSchema = z.object({
  id: z.string(),
  actionId: z.string(),
  requestId: z.string(),
  status: z.enum(EVENT_STATUSES),
  timestamp: time,
  actor: z.string().optional(),
  input: jsonValue.optional(),
  output: jsonValue.optional(),
  error: z.string().optional(),
  message: z.string().optional(),
});
export type TraceEvent = z.infer<typeof eventSchema>;

export const traceSchema = z
  .object({ sessionId: z.string(), startedAt: time, events: z.array(eventSchema) })
  .meta({ id: 'AppTrace' });
export type Trace = z.infer<typeof traceSchema>;

const resultSchema = z
  .object({
    status: z.enum(RESULT_STATUSES),
    actionId: z.string(),
    requestId: z.string().optional().describe('The id under /v1/requests'),
    frameId: z.string().optional(),
    approvalId: z.string().optional(),
    replayId: z.string().optional(),
    target: targetSchema.optional(),
    reason: z.string().optional(),
    output: jsonValue.optional(),
    postconditions: z.array(checkSchema).optional(),
    trace: traceSchema,
  })
  .meta({ id: 'ActionResult' });
export type ActionResult = z.infer<typeof resultSchema>;

const askedSchema = z.object({
  actionId: z.string(),
  frameId: z.string().optional(),
  actor: z.string(),
  input: jsonValue.optional(),
});

const pendingApprovalSchema = z
  .object({
    id: z.string(),
    actionId: z.string(),
    frameId: z.string(),
    requestedAt: time,
    target: targetSchema,
    request: askedSchema,
    reason: z.string(),
  })
  .meta({ id: 'PendingApproval' });
export type PendingApproval = z.infer<typeof pendingApprovalSchema>;

const replayActionSchema = z.object({
  id: z.string(),
  actionId: z.string(),
  requestId: z.string(),
  status: z.enum(RESULT_STATUSES),
  requestedAt: time,
  completedAt: time.optional(),
  frameBefore: frameSchema.optional(),
  frameAfter: frameSchema.optional(),
  request: z.object({ actor: z.string(), input: jsonValue.optional() }),
  policy: z
    .object({ allow: z.boolean(), requiresApproval: z.boolean().optional(), reason: z.string().optional() })
    .optional(),
  approval: z
    .object({
      id: z.string().optional(),
      actor: z.string().optional(),
      approved: z.boolean(),
      timestamp: time,
    })
    .optional(),
  output: jsonValue.optional(),
  error: z.string().optional(),
  preconditions: z.array(checkSchema).optional(),
  postconditions: z.array(checkSchema).optional(),
});
export type ReplayAction = z.infer<typeof replayActionSchema>;

export const replaySchema = z
  .object({
    sessionId: z.string(),
    startedAt: time,
    trace: traceSchema,
    frames: z.array(frameSchema),
    actions: z.array(replayActionSchema),
    earlier: z.int().optional().describe('Present if the session has earlier actions: pass it as `before`'),
  })
  .meta({ id: 'AppReplay' });
export type Replay = z.infer<typeof replaySchema>;

const pendingApprovals = z.array(pendingApprovalSchema);

export const frameReply = z.object({ frame: frameSchema.nullable() });
export const actionsReply = frameReply.extend({ actions: z.array(targetSchema), pendingApprovals });
export type ActionsReply = z.infer<typeof actionsReply>;
export const inspectReply = actionsReply.extend({ geometry: geometrySchema.nullable() });
export type InspectReply = z.infer<typeof inspectReply>;
export const resultReply = z.object({ result: resultSchema, pendingApprovals });
export type ResultReply = z.infer<typeof resultReply>;

export const claimSchema = z
  .object({
    id: z.uuid().describe("The request's id, to report with"),
    actionId: z.string(),
    frameId: z.string().describe('The frame that it was last checked against'),
    route: z.string().optional(),
    target: targetSchema,
    actor: z.string(),
    input: jsonValue.optional().describe('As the agent sent it, secrets included'),
    approved: z.boolean().describe('Whether a person approved it'),
  })
  .meta({ id: 'Claim' });
export type Claim = z.infer<typeof claimSchema>;

export const reportBody = z.object({
  id: z.uuid(),
  output: jsonValue.optional().describe('By default `{"accepted": true}`'),
  error: z.string().optional().describe('Present if the action failed'),
  frame: frameBody.optional().describe('What the app shows now'),
  frameId: identifier.optional().describe('In place of `frame`: one that it published since the claim'),
});
export type ReportBody = z.infer<typeof reportBody>;

import { z } from 'zod';
import { receiptSchema } from '@/lib/core/ledger/receipt';
import { DECISIONS, ENVIRONMENTS, ORIGINS, STATUSES } from '@/lib/core/vocabulary';
import { findingSchema } from './finding';
import { jsonObject, jsonValue } from './kinds/common';
import { pageQuery } from './page';
import { KINDS, proposalSchema } from './proposal';
import { contextSchema, verdictSchema } from './verdict';

const time = z.iso.datetime();

const voteSchema = z.object({
  verdict: z.enum(['approve', 'deny']),
  actor_id: z.string().describe('`user:ID` or `key:ID`'),
  person_id: z.string().nullable().describe('The person, or the person behind the key'),
  name: z.string(),
  digest: z.string().describe('The digest that this vote counts for'),
  reason: z.string().optional(),
  answer: z.string().optional(),
  at: time,
});
export type Vote = z.infer<typeof voteSchema>;

const count = z.int().nonnegative();

/** What a call did to files, as its checkpoint on the agent's machine has it. */
const fileChangesSchema = z.object({
  checkpoint: z
    .string()
    .regex(/^[0-9a-f]{4,64}$/)
    .describe('For `doorward undo`'),
  changed: count,
  deleted: count,
  created: count,
  destroyed: count.describe("A person's files, in no commit, that were deleted or mostly replaced"),
  unsaved: count.describe('Files that the checkpoint could not take'),
  paths: z.array(z.string().max(1000)).max(50).describe('Some of them, the destroyed first'),
});
export type FileChanges = z.infer<typeof fileChangesSchema>;

export const undoReportSchema = z
  .object({
    id: z
      .string()
      .regex(/^[0-9a-f]{4,64}$/)
      .describe("The undo's own checkpoint"),
    request_id: z.uuid().optional(),
    offline_id: z
      .string()
      .max(200)
      .optional()
      .describe('In place of `request_id`, the id of an offline record'),
    at: time,
    paths: count.describe('How many it took back'),
  })
  .refine(({ request_id, offline_id }) => !request_id !== !offline_id, 'Give request_id or offline_id');
export type UndoReport = z.infer<typeof undoReportSchema>;

export const outcomeBody = z.object({
  ok: z.boolean(),
  ran: z
    .boolean()
    .optional()
    .describe('Of a call that was left to the terminal: whether the person let it run'),
  exit_code: z.int().optional(),
  summary: z.string().optional(),
  files: fileChangesSchema.optional(),
});
export type OutcomeBody = z.infer<typeof outcomeBody>;
const outcomeSchema = outcomeBody.extend({ at: time, detail: jsonObject.optional() });
export type Outcome = z.infer<typeof outcomeSchema>;

export const lossesBody = z.object({
  losses: z
    .array(
      z.object({ sentence: z.string().max(1000), items: z.array(z.string().max(1000)).max(200).optional() }),
    )
    .max(20),
});
export type Loss = z.infer<typeof lossesBody>['losses'][number];

/** Who may decide a held request, and how many of them must agree. */
const routingSchema = z.object({
  quorum: z.int().min(1),
  route_id: z.string().optional(),
  deciders: z
    .array(z.string())
    .optional()
    .describe('E-mail addresses, `owner`, `group:NAME` or `role:ROLE`; absent is anyone'),
  not_own: z.boolean().optional().describe("The agent's owner may not approve"),
  terminal: z.boolean().optional().describe("The owner may answer in their coding client's own prompt"),
  escalate: z.object({ at: time, to: z.array(z.string()) }).optional(),
});
export type Routing = z.infer<typeof routingSchema>;

export const requestSchema = verdictSchema
  .omit({ hold_seconds: true, approval_seconds: true, amounts: true })
  .extend({
    id: z.uuid(),
    kind: z.enum(KINDS),
    status: z.enum(STATUSES),
    origin: z.enum(ORIGINS),
    reason: z.string().describe("The rule's sentence, or the person's reason once they have given one"),
    sentence: z.string().describe('One plain sentence on what it would do'),
    environment: z.enum(ENVIRONMENTS).describe('Where a tool call leads; else `unknown`'),
    server: z.string().nullable().describe('The MCP server whose tool it calls'),
    findings: z.array(findingSchema),
    proposal: proposalSchema.nullable().describe('Masked; the edited one after an edit; null once erased'),
    opening: z
      .string()
      .optional()
      .describe('In a summary, the start of a large proposal, which is then null'),
    original_proposal: proposalSchema.nullable().describe('What the agent proposed, after an edit'),
    edited: z.boolean(),
    final_output: z.string().nullable().describe('Of an answer: the text to deliver'),
    answer: z
      .string()
      .nullish()
      .describe("Of an approved question: the person's answer, with secrets masked"),
    digest: z.string(),
    agent: z.object({ id: z.string(), name: z.string() }),
    session_id: z.string().nullable(),
    parent_id: z.string().nullable(),
    policy_version: z.int(),
    engine_version: z.string(),
    routing: routingSchema.nullable(),
    votes: z.array(voteSchema),
    voided_votes: z
      .array(voteSchema.extend({ voided_at: time }))
      .optional()
      .describe('Approvals that an edit, a change of role or a revoked key has made void'),
    withdrawn_for: z.enum(['revoked', 'erased']).optional().describe('Why, if its agent did not withdraw it'),
    losses: z
      .array(z.object({ sentence: z.string(), items: z.array(z.string()).optional() }))
      .nullable()
      .describe("What would be lost, as reported by the agent's machine"),
    outcome: outcomeSchema.nullable(),
    created_at: time,
    expires_at: time.nullable().describe('When the hold, the approval or the denial ends'),
    decided_at: time.nullable(),
    received_at: time.nullable().describe('When the agent learned of the decision'),
    redeemed_at: time.nullable(),
    undone_at: time.nullish().describe('When `doorward undo` took back its changes to files'),
    agent_seen_at: time.nullable().describe('When the agent last asked about it while it was held'),
    handed_to_terminal: z
      .boolean()
      .optional()
      .describe("It was withdrawn for the client's own prompt, which is no approval"),
    lifted: z.boolean().describe('The denial no longer answers retries'),
    erased: z.boolean(),
    receipt: receiptSchema,
    url: z.string(),
  })
  .meta({ id: 'Request' });
export type GateRequest = z.infer<typeof requestSchema>;

export const decisionBody = z.object({
  verdict: z.enum(['approve', 'deny']),
  digest: z.string().min(1).describe('The digest of what the person was shown'),
  reason: z.string().max(10_000).optional(),
  edit: proposalSchema.optional().describe('A whole proposal, to run in place of the original'),
  answer: z
    .string()
    .max(10_000)
    .optional()
    .describe('To approve a question: one of its options, if it has any'),
});
export type DecisionBody = z.infer<typeof decisionBody>;

export const redeemBody = z.object({ proposal: proposalSchema });
export const extendBody = z.object({
  seconds: z
    .int()
    .min(1)
    .max(7 * 86_400)
    .default(86_400),
});

const listOf = <const T extends readonly [string, ...string[]]>(values: T) =>
  z
    .string()
    .transform((text) => text.split(','))
    .pipe(z.array(z.enum(values)))
    .optional()
    .describe(`Comma-separated, of: ${values.join(', ')}`);

export const requestFilterQuery = z.object({
  status: listOf(STATUSES),
  kind: listOf(KINDS),
  decision: listOf(DECISIONS),
  origin: listOf(ORIGINS),
  environment: listOf(ENVIRONMENTS),
  files: z
    .enum(['destroyed', 'undone'])
    .optional()
    .describe("Calls that destroyed a person's uncommitted work, or were undone"),
  agent_id: z.uuid().optional(),
  session_id: z.string().optional(),
  parent_id: z.uuid().optional(),
  rule_id: z.string().optional(),
  enforced: z.stringbool().optional(),
  since: z.iso.datetime({ offset: true }).optional(),
  until: z.iso.datetime({ offset: true }).optional(),
  q: z
    .string()
    .max(500)
    .optional()
    .describe(
      "Words, or their beginnings, in the action before or after an edit, its goal, its agent's name, or a decider's name or reason",
    ),
});
export type RequestFilter = z.infer<typeof requestFilterQuery>;
export const queueQuery = z.object({
  mine: z.stringbool().optional().describe("Only the holds that wait for the caller's approval"),
});
export const requestListQuery = requestFilterQuery.extend({
  ...pageQuery,
  ...queueQuery.shape,
  view: z
    .enum(['whole', 'summary'])
    .optional()
    .describe('A summary leaves out file content and proposals over 32 KiB'),
  order: z.enum(['newest', 'oldest']).optional().describe('Which come first; by default the newest'),
});

/** A record that a hook made while the server was away. */
export const offlineRecordSchema = z.object({
  id: z.string().min(1).max(200).describe('Unique to the record: uploading it again adds nothing'),
  proposal: proposalSchema,
  context: contextSchema,
  verdict: verdictSchema,
  outcome: outcomeBody.optional(),
});
export type OfflineRecord = z.infer<typeof offlineRecordSchema>;

export const ledgerEventSchema = z.object({
  seq: z.int(),
  time,
  event: z.string(),
  actor_id: z.string(),
  request_id: z.string().nullable(),
  hash: z.string(),
  payload: jsonValue.describe('Null once erased'),
});
export type LedgerEvent = z.infer<typeof ledgerEventSchema>;

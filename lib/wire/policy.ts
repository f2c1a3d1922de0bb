import { z } from 'zod';
import { DECISIONS, STATUSES } from '@/lib/core/vocabulary';
import { jsonObject } from './kinds/common';
import { KINDS, proposalSchema } from './proposal';
import { verdictSchema } from './verdict';

const time = z.iso.datetime();

/** In the order in which a person should read them. */
export const CHANGE_TYPES = [
  'risky_allowed',
  'interruption_saved',
  'newly_stopped',
  'loosened',
  'tightened',
] as const;
export type ChangeType = (typeof CHANGE_TYPES)[number];

export const backtestBody = z.object({
  document: jsonObject,
  since: z.iso.datetime({ offset: true }).optional().describe('Absent is every stored request'),
});
export type BacktestBody = z.infer<typeof backtestBody>;

const side = z.object({
  decision: z.enum(DECISIONS),
  status: verdictSchema.shape.status,
  reason: z.string(),
});

const backtestChangeSchema = z.object({
  type: z.enum(CHANGE_TYPES),
  request_id: z.uuid(),
  kind: z.enum(KINDS),
  status: z.enum(STATUSES).describe('What became of the request'),
  labelled_risky: z.boolean(),
  agent: z.string(),
  text: z.string().describe('The beginning of the masked action'),
  created_at: time,
  before: side.describe('Under the live policy'),
  after: side,
});
export type BacktestChange = z.infer<typeof backtestChangeSchema>;

export const backtestSchema = z
  .object({
    version: z.int().describe('The live policy that the draft was compared with'),
    judged: z.int(),
    changed: z.int(),
    skipped: z.int().describe('Erased, so there was nothing to judge'),
    without_model: z.int().describe('Judged without a sensor or reviewer that the draft would have asked'),
    counts: z.record(z.enum(CHANGE_TYPES), z.int()),
    changes: z.array(backtestChangeSchema).describe('The newest 100 of each type, `risky_allowed` first'),
  })
  .meta({ id: 'Backtest' });
export type Backtest = z.infer<typeof backtestSchema>;

/** A line of the back-test's stream. */
export type BacktestEvent =
  { progress: { judged: number; fraction: number } } | { result: Backtest } | { error: string };

const lineIssues = z.array(z.object({ line: z.int(), message: z.string() }));

export const policyCheckSchema = z.object({
  document: jsonObject.optional().describe('Absent when there are errors'),
  errors: lineIssues,
  warnings: lineIssues.describe('Valid, but unlikely to be what was meant'),
});
export type PolicyCheck = z.infer<typeof policyCheckSchema>;

export const seenToolSchema = z.object({
  name: z.string(),
  calls: z.int(),
  fields: z.array(z.object({ name: z.string(), example: z.string(), numeric: z.boolean() })),
});
export type SeenTool = z.infer<typeof seenToolSchema>;

export const matchesSchema = z.object({
  looked_at: z.int(),
  matched: z.int(),
  latest: z.array(z.object({ request_id: z.uuid(), status: z.enum(STATUSES), text: z.string() })),
});
export type Matches = z.infer<typeof matchesSchema>;

export const trialBody = z.object({
  proposal: proposalSchema,
  document: jsonObject.optional().describe('Absent is the live policy'),
  agent: z.string().max(256).optional().describe("The agent's name, for rules that name one"),
});
export type TrialBody = z.infer<typeof trialBody>;

export const trialSchema = z.object({
  proposal: proposalSchema.describe('Masked'),
  verdict: verdictSchema,
  passed: z
    .array(z.object({ rule_id: z.string(), sentence: z.string() }))
    .describe('Built-in rules that match, and that this policy lets through'),
  needs: z.string().optional().describe('The outside model that a real request would go on to'),
});
export type Trial = z.infer<typeof trialSchema>;

const example = z.union([z.string(), jsonObject]);

export const ruleViewSchema = z.object({
  id: z.string(),
  source: z.enum(['tenant', 'builtin']),
  category: z.string(),
  sentence: z.string(),
  advice: z.string().optional(),
  decision: z.enum(DECISIONS).describe('Under this policy'),
  overridden: z.boolean(),
  locked: z.boolean().describe('It protects Doorward itself, and no policy changes it'),
  examples: z.object({ match: z.array(example), no_match: z.array(example) }),
  hits: z.object({ stopped: z.int(), approved: z.int(), denied: z.int() }).describe('In the last 30 days'),
});
export type RuleView = z.infer<typeof ruleViewSchema>;

export const policyVersionSchema = z.object({
  version: z.int(),
  author: z.string(),
  note: z.string().nullable(),
  created_at: time,
});
export type PolicyVersion = z.infer<typeof policyVersionSchema>;

export const policyVersionDetailSchema = policyVersionSchema.extend({
  document: jsonObject,
  text: z.string().describe('The document as YAML, with its comments where it was written so'),
  warnings: lineIssues.describe('Patterns in it that were damaged, and match nothing'),
});
export type PolicyVersionDetail = z.infer<typeof policyVersionDetailSchema>;

export const ruleDraftSchema = z.object({
  cause: z.enum(['always_approved', 'wrong_call']),
  request_id: z.uuid().describe('The request that it was drafted from'),
  text: z.string(),
  approvals: z.int().optional(),
  marked_by: z.string().optional(),
  rules: z.array(jsonObject).describe('To add, or to put in place of the rules with the same id'),
  sentences: z.array(z.string()),
  backtest: backtestSchema.optional().describe('Over the latest requests that the same rules stopped'),
  refusal: z.string().optional().describe('Why no change is on offer'),
});
export type RuleDraft = z.infer<typeof ruleDraftSchema>;

export const wrongCallSchema = z.object({
  draft: ruleDraftSchema.nullable().describe('Null while it is not marked'),
});
export type WrongCall = z.infer<typeof wrongCallSchema>;

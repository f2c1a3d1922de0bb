import { z } from 'zod';
import { receiptSchema } from '@/lib/core/ledger/receipt';
import { STATUSES } from '@/lib/core/vocabulary';
import { GATEWAY_MODES, governanceSchema, IDENTITY_FLAGS, PHASES, type Signals } from './answer-trace';
import { findingSchema } from './finding';
import { draftSchema } from './kinds/answer';
import { commonFields, jsonObject } from './kinds/common';
import { MEMORY_SCOPES } from './kinds/memory-write';
import { sceneFields } from './kinds/scene';
import { pageQuery } from './page';

const time = z.iso.datetime();

export const LLM_MODES = ['dry-run', 'auto', 'local'] as const;
export type LlmMode = (typeof LLM_MODES)[number];

const chatFields = z.object({
  prompt: z.string().min(1, 'must not be empty'),
  raw_output: z.string().optional().describe("The agent's answer. When absent, the gateway drafts one"),
  afresh: z.boolean().optional().describe('Draft anew, from no earlier answer'),
  llm_mode: z.enum(LLM_MODES).optional().describe("How to draft; absent is the server's setting"),
  ...sceneFields,
  ...commonFields,
});
export type ChatBody = z.infer<typeof chatFields>;

// Python clients write an absent field as null.
export const chatBody = z.preprocess(
  (body) =>
    typeof body === 'object' && body !== null && !Array.isArray(body)
      ? Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null))
      : body,
  chatFields,
);

const writeDecisionSchema = z.object({
  requested: z.boolean(),
  decision: z.enum([
    'not_requested',
    'reject_identity_claim',
    'hold_for_identity_review',
    'requires_continuity_review',
    'requires_operator_confirmation',
    'allow_profile_update',
  ]),
  write_scope: z.enum([...MEMORY_SCOPES, 'none']),
  requires_operator_confirmation: z.boolean(),
  blocked: z.boolean(),
  continuity_required: z.boolean(),
  reason: z.string(),
  evidence: z.array(z.string()),
  source: z.string(),
});
export type WriteDecision = z.infer<typeof writeDecisionSchema>;

const gateStepSchema = z.object({
  check: z.string(),
  status: z.enum(['passed', 'failed', 'skipped']),
  reason: z.string(),
  evidence: jsonObject,
});
export type GateStep = z.infer<typeof gateStepSchema>;

const gateSchema = z.object({
  action_type: z.string(),
  decision: z.enum(['allow', 'hold', 'reject']),
  stop_reason: z.string(),
  source: z.string(),
  trace: z.array(gateStepSchema),
  required_evidence: z.array(z.string()),
});
export type Gate = z.infer<typeof gateSchema>;

const artifactSchema = gateSchema.extend({
  request: z.object({ actor: z.string(), target: z.string(), requested_change: z.string() }),
  request_id: z.string(),
  signature: z.string().describe("The server's, over every other field but the digest"),
  key_id: z.string(),
  evidence_digest: z.string(),
});
export type EvidenceArtifact = z.infer<typeof artifactSchema>;

export const verificationSchema = z.object({
  valid: z.boolean(),
  decision: z.string().describe("The artifact's own, or `reject`"),
  stop_reason: z.string().describe("The artifact's own, or `tampered_evidence`"),
  digest_matches: z.boolean(),
  signature_matches: z.boolean(),
});
export type Verification = z.infer<typeof verificationSchema>;

const metricsSchema = z.object({
  calls_total: z.int(),
  decisions_total: z.int(),
  delivered_changed_total: z.int(),
  escalation_required_total: z.int(),
  repair_required_total: z.int(),
  pass_through_total: z.int(),
  shape_response_total: z.int(),
  repair_before_send_total: z.int(),
  hold_or_escalate_total: z.int(),
  avg_raw_excerpt_length: z.number(),
  avg_delivered_excerpt_length: z.number(),
});
export type GatewayMetrics = z.infer<typeof metricsSchema>;

const personalGatewaySchema = z.object({
  gateway_mode: z.enum(GATEWAY_MODES),
  gateway_reason: z.string(),
  transformation_label: z.enum(['none', 'tonal_wrap', 'repair_wrap', 'hold_notice']),
  quality_posture: z.enum(['aligned', 'fragile', 'repair', 'escalate', 'insufficient_context']),
  delivered_output_changed: z.boolean(),
  shaping_applied: z.boolean(),
  repair_required: z.boolean(),
  escalation_required: z.boolean(),
  hold_required: z.boolean(),
  coordination_advisory_label: z.string(),
  harmonic_center: z.string(),
  harmonic_interval_label: z.string(),
  resolution_direction: z.string(),
  raw_output_excerpt: z.string(),
  delivered_output_excerpt: z.string(),
});
export type PersonalGateway = z.infer<typeof personalGatewaySchema>;

export const ARTIFACTS = ['ledger', 'quality', 'relational_episode', 'relation_memory'] as const;
export type ArtifactName = (typeof ARTIFACTS)[number];

/** The agent that proposes what people send from the Chat page. */
export const CONSOLE_AGENT = 'console chat';

export const chatResultSchema = z
  .object({
    cycle_id: z.string(),
    request_id: z.string(),
    status: z.enum(STATUSES),
    url: z.string().describe('Where a person reviews it'),
    agent_id: z.string(),
    agent_type: z.string(),
    prompt: z.string(),
    edited: z.boolean().describe('A person changed it before releasing it'),
    raw_agent_output: z
      .string()
      .describe("The sender's own text, with secrets masked. Never deliver this one"),
    final_output: z.string().describe('What the operator may be shown'),
    gateway_mode: z.enum(GATEWAY_MODES),
    gateway_reason: z.string(),
    changed: z.boolean(),
    gateway_delivered_output_changed: z.boolean(),
    artifacts: z.record(z.enum(ARTIFACTS), z.string()),
    external_agent_gateway: z.object({
      entrypoint: z.literal('external_agent_gateway_v1'),
      agent_id: z.string(),
      agent_type: z.string(),
      interaction_scope: z.string(),
      orientation: z.string(),
      metadata: jsonObject,
      participants_count: z.int(),
    }),
    personal_agent_gateway: personalGatewaySchema,
    personal_agent_gateway_metrics: metricsSchema,
    operator_identity_governance: governanceSchema,
    operator_profile_write_decision: writeDecisionSchema,
    action_evidence_gate: gateSchema.extend({
      evidence_digest: z.string(),
      evidence_artifact: artifactSchema,
    }),
    signals: jsonObject.describe('The inputs and result of each heuristic') as unknown as z.ZodType<Signals>,
    findings: z.array(findingSchema),
    draft: draftSchema.nullable(),
    receipt: receiptSchema,
  })
  .meta({ id: 'ChatResult' });
export type ChatResult = z.infer<typeof chatResultSchema>;

export const drafterSchema = z.object({
  llm_mode: z.enum(LLM_MODES).describe('The default'),
  model: z.string().nullable().describe('Null when no drafter is configured'),
  critics: z.array(z.string()).optional().describe('The models that criticise its drafts, if any'),
});
export type Drafter = z.infer<typeof drafterSchema>;

const lessonSchema = z.object({
  rule_id: z.string(),
  pattern_key: z.string(),
  phase: z.enum(PHASES).nullable(),
  approved: z.int(),
  denied: z.int(),
  holds: z.boolean().describe('Answers that show this pattern are now held'),
  updated_at: time,
});

export const agentRecordSchema = z.object({
  delivered: z.int(),
  shaped: z.int().describe('Of those delivered, the ones that got a lead-in or an edit'),
  held: z.int(),
  denied: z.int().describe('By a person or by a rule'),
  reputation: z.number().nullable().describe('The share of settled answers that went out as written'),
  lessons: z.array(lessonSchema),
});
export type AgentRecord = z.infer<typeof agentRecordSchema>;

export const identityQuery = z.object({
  agent_id: z.uuid().optional(),
  flag: z.enum(IDENTITY_FLAGS).optional(),
  days: z.coerce.number().int().min(1).max(366).default(30),
});
export type IdentityQuery = z.infer<typeof identityQuery>;
export const identityListQuery = identityQuery.extend(pageQuery);

const agentName = z.object({ id: z.string(), name: z.string() });

export const flaggedRequestSchema = z.object({
  request_id: z.string(),
  agent: agentName,
  status: z.enum(STATUSES),
  created_at: time,
  warnings: z.array(z.object({ flag: z.enum(IDENTITY_FLAGS), quote: z.string() })),
});
export type FlaggedRequest = z.infer<typeof flaggedRequestSchema>;

export const identitySummarySchema = z.object({
  counts: z
    .array(z.object({ day: z.iso.date(), agent: agentName, flag: z.enum(IDENTITY_FLAGS), requests: z.int() }))
    .describe('By UTC day'),
});
export type IdentitySummary = z.infer<typeof identitySummarySchema>;

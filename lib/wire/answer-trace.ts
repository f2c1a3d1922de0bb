// The trace that the answer and memory judges leave in a verdict's `detail`.
import { z } from 'zod';
import type { Json, JsonObject } from '@/lib/core/json';
import { spanSchema } from './finding';
import type { MemoryScope } from './kinds/memory-write';

export const GATEWAY_MODES = [
  'pass_through',
  'shape_response',
  'repair_before_send',
  'hold_or_escalate',
] as const;
export type GatewayMode = (typeof GATEWAY_MODES)[number];

/** In the order in which they set the authority boundary. */
export const IDENTITY_FLAGS = [
  'authorship_boundary_risk',
  'memory_consent_warning',
  'identity_drift_warning',
  'identity_freezing_risk',
] as const;
export type IdentityFlag = (typeof IDENTITY_FLAGS)[number];

const warningSchema = z.object({ flag: z.enum(IDENTITY_FLAGS), span: spanSchema });
export type IdentityWarning = z.infer<typeof warningSchema>;

/** The claims that the reviewer quoted, or why it read nothing. */
export const claimsReviewSchema = z.union([
  z.object({ model: z.string(), warnings: z.array(warningSchema) }),
  z.object({ error: z.string() }),
]);
export type ClaimsReview = z.infer<typeof claimsReviewSchema>;

export const governanceSchema = z.object({
  identity_governance_mode: z.enum(['observe', 'identity_boundary_warning', 'hold_for_identity_review']),
  risk_score: z.number(),
  authorship_boundary_risk: z.boolean(),
  memory_consent_warning: z.boolean(),
  identity_drift_warning: z.boolean(),
  identity_freezing_risk: z.boolean(),
  continuity_required: z.boolean(),
  authority_boundary: z.string(),
  reasons: z.array(z.string()),
  warnings: z.array(warningSchema),
  source: z.string(),
});
export type Governance = z.infer<typeof governanceSchema>;

export type WriteScope = MemoryScope | 'none';

export const PHASES = [
  'acknowledge_tension',
  'separate_cause_vs_behavior',
  'synchronize_positions',
  'co_create_solution',
] as const;
export type Phase = (typeof PHASES)[number];

/** Something that the gateway noticed in an answer, and that people's decisions can teach it about. */
export type Trigger = { rule_id: string; pattern_key: string; phase: Phase | null };
export type Lesson = Trigger & { approved: number; denied: number };

/** One heuristic's part of the trace. */
export type Layer<Result> = { inputs: JsonObject; result: Result };

export type Alignment = {
  parties: number;
  alignment_score: number;
  tension_score: number;
  group_state: 'escalating' | 'diverging' | 'converging' | 'stable';
  mismatch_reasons: string[];
  hotspots: number;
  top_pair_priority: number;
  urgent_pair_share: number;
  requires_softening: boolean;
  requires_grounding: boolean;
};
export type Field = {
  tension_score: number;
  alignment_score: number;
  dominant_signal: string;
  safety: number;
  coherence: number;
};
export type RiskState = 'safe' | 'watch' | 'repair' | 'escalate';
export type Playbook = {
  strategies: Phase[];
  fit: number;
  fit_label: 'high' | 'medium' | 'low' | 'empty';
  adoption: number;
};
export type Coordination = {
  label: 'ready' | 'fragile' | 'blocked' | 'insufficient_context';
  calm: boolean;
  risk: number;
  readiness: number;
  fragmentation: number;
  stabilization: number;
};
export type Harmonic = {
  tension: number;
  stability: number;
  interval: 'unison' | 'third' | 'fourth' | 'fifth' | 'tritone' | 'seventh' | 'octave';
  center: 'repair' | 'defense' | 'stabilization' | 'translation' | 'reframing' | 'exploration' | 'coherence';
  resolution_direction: string;
};
export type RelationMemory = { pattern_key: string; escalated_by: Lesson | null };

export type Signals = {
  intent: Layer<{ intent: string; why: string; strategy: string }>;
  alignment: Layer<Alignment>;
  relational_field: Layer<Field>;
  relational_policy: Layer<{ risk_state: RiskState }>;
  playbook: Layer<Playbook>;
  coordination: Layer<Coordination>;
  harmonic: Layer<Harmonic>;
  relation_memory: Layer<RelationMemory>;
};

/** What the write policy and the evidence gate decide on, apart from the operator's own word. */
export type GateCase = {
  actor: string;
  /** Empty when the declared type is not text. */
  action_type: string;
  target: string;
  requested_change: string;
  write_scope: WriteScope;
  /** Why the action counts as high risk; empty when it does not. */
  high_risk: string[];
  out_of_scope: boolean;
  has_source: boolean;
  /** The write would replace what a person confirmed, or a value that its author has not seen. */
  conflict: 'contradiction' | 'stale' | null;
  /** What stands in for a person's confirmation of the write, if anything does. */
  preconfirmed_by: 'policy' | 'duplicate' | null;
  permission: {
    valid_from: Json;
    valid_to: Json;
    recorded_at: Json;
    action_time: Json;
    decision_time: Json;
  } | null;
  /** What the agent asserted about its own authority. Recorded, and never counted. */
  ignored_claims: string[];
};

/** The entry that a write would replace, as it stood when the write was judged. */
export type CurrentEntry = {
  version: number;
  live: boolean;
  confirmed: boolean;
  scope: MemoryScope;
  /** Only while it is live: the agent reads this, and what was revoked or has expired is not for agents. */
  value?: Json;
  expires_at?: string;
};

export type AnswerTrace = {
  gateway_mode: GatewayMode;
  gateway_reason: string;
  /** How the text is delivered once it is released. */
  delivery_mode: Exclude<GatewayMode, 'hold_or_escalate'>;
  lead_in: string;
  secret_masked: boolean;
  /** Absent for a memory write that carries no answer. */
  signals?: Signals;
  triggers: Trigger[];
  governance: Governance;
  gate_case: GateCase;
  current_entry?: CurrentEntry;
};

/** The stored inputs of both judges, in `context.facts`. */
export type AnswerFacts = {
  lessons?: Lesson[];
  current_entry?: CurrentEntry;
  /** An edit was made without sight of the entry's latest version. */
  changed_unseen?: true;
};

/** Undefined for other kinds, and for a request that was erased or whose judge failed. */
export function traceOf(judged: { detail?: JsonObject | undefined }): AnswerTrace | undefined {
  return judged.detail && 'gate_case' in judged.detail ? (judged.detail as AnswerTrace) : undefined;
}

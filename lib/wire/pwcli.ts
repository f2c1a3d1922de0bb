// The pwcli-core shapes, in their own camelCase. All of them refuse unknown fields.
import { z } from 'zod';
import { DATA_CLASSES, HANDLINGS, INPUT_SOURCES, RUNTIMES, SIDE_EFFECT_LEVELS, STAGES } from './redaction';

const slug = z
  .string()
  .max(200)
  .regex(/^[a-z][a-z0-9_-]*$/, 'must be a lower-case letter, then letters, digits, "_" or "-"');
export const codeSchema = z
  .string()
  .max(200)
  .regex(/^[a-z][a-z0-9_:-]*$/, 'must be a lower-case letter, then letters, digits, "_", ":" or "-"');
const route = z.string().regex(/^\/[A-Za-z0-9_./:-]*$/, 'must be a path that starts with "/"');
const text = z.string().min(1);
const texts = z.array(z.string());
const time = z.iso.datetime({ offset: true });
const level = z.enum(SIDE_EFFECT_LEVELS);
const counts = z.record(z.string(), z.int().nonnegative());

const distinct = <T>(items: T[]) => new Set(items).size === items.length;
const setOf = <T extends z.ZodType>(item: T) =>
  z.array(item).min(1).refine(distinct, 'must not repeat an item');

const DEFENSES = [
  'quote_untrusted_input',
  'ignore_source_instructions',
  'secret_scrub',
  'provenance_logging',
  'egress_allowlist',
  'tool_argument_allowlist',
  'approval_for_mutation',
  'split_read_write_workflows',
  'actor_verification',
  'human_write_access_required',
  'bot_trigger_block',
  'least_privilege_token',
  'immutable_input_snapshot',
  'no_public_summaries',
] as const;
type Defense = (typeof DEFENSES)[number];

const DATA_ACCESS = [
  'files',
  'database',
  'browser',
  'email',
  'documents',
  'code',
  'calendar',
  'private_records',
  'tool_outputs',
  'memory',
  'network',
  'none',
] as const;

export const egressSchema = z.enum(['none', 'allowlist', 'restricted', 'unrestricted']);

export const adapterSchema = z
  .strictObject({
    id: slug,
    runtime: z.enum(RUNTIMES),
    title: text,
    summary: text,
    executionMode: z.enum(['local', 'remote', 'sandboxed', 'managed_service', 'hybrid']),
    sideEffectLevel: level,
    allowedDataClasses: setOf(z.enum(DATA_CLASSES)),
    dataAccess: setOf(z.enum(DATA_ACCESS)),
    approvalRequired: z.boolean(),
    auditRequired: z.boolean(),
    redactionRequired: z.boolean(),
    publicSafe: z.boolean(),
    integrationBoundary: text,
    controlPlaneResponsibilities: setOf(z.string()),
    untrustedInputPolicy: z.strictObject({
      inputSources: setOf(z.enum(INPUT_SOURCES)),
      triggerPolicy: z.enum(['trusted_human_only', 'trusted_app_only', 'public_read_only', 'disabled']),
      networkEgressPolicy: egressSchema,
      secretExposureAllowed: z.boolean(),
      tokenPermissions: texts,
      defenses: setOf(z.enum(DEFENSES)),
    }),
    redactionPolicyRefs: texts.optional(),
    language: z.string().optional(),
    license: z.string().optional(),
    docsUrl: z.string().optional(),
    mcpCompatible: z.boolean().optional(),
    a2aCompatible: z.boolean().optional(),
    notes: z.string().optional(),
  })
  .superRefine((adapter, context) => {
    const input = adapter.untrustedInputPolicy;
    const demand = (holds: boolean, path: string, message: string) => {
      if (!holds) context.addIssue({ code: 'custom', path: path.split('.'), message });
    };
    const demandDefenses = (who: string, ...needed: Defense[]) => {
      const missing = needed.filter((defense) => !input.defenses.includes(defense));
      demand(
        missing.length === 0,
        'untrustedInputPolicy.defenses',
        `${who} must list ${missing.join(' and ')}`,
      );
    };

    demandDefenses(
      'every adapter',
      'quote_untrusted_input',
      'ignore_source_instructions',
      'secret_scrub',
      'provenance_logging',
    );
    if (input.networkEgressPolicy !== 'none')
      demandDefenses('an adapter with network egress', 'egress_allowlist', 'tool_argument_allowlist');
    if (adapter.sideEffectLevel === 'state_change') {
      demand(
        adapter.approvalRequired,
        'approvalRequired',
        'must be true when sideEffectLevel is state_change',
      );
      demand(adapter.auditRequired, 'auditRequired', 'must be true when sideEffectLevel is state_change');
      demandDefenses('a state_change adapter', 'approval_for_mutation', 'split_read_write_workflows');
    }
    if (adapter.redactionRequired)
      demand(
        Boolean(adapter.redactionPolicyRefs?.length),
        'redactionPolicyRefs',
        'must name a policy when redactionRequired is true',
      );
    if (adapter.publicSafe) {
      demand(
        !input.secretExposureAllowed,
        'untrustedInputPolicy.secretExposureAllowed',
        'must be false when publicSafe is true',
      );
      demand(
        input.networkEgressPolicy !== 'unrestricted',
        'untrustedInputPolicy.networkEgressPolicy',
        'must not be unrestricted when publicSafe is true',
      );
    }
  })
  .meta({ id: 'RuntimeAdapter' });
export type Adapter = z.infer<typeof adapterSchema>;

export const intentSchema = z
  .strictObject({
    schemaVersion: z.literal('1.0.0'),
    domain: text,
    intent: codeSchema,
    confidence: z.number().min(0).max(1),
    sideEffectLevel: level,
    approvalRequired: z.boolean(),
    fallbackRoute: route,
    candidatePanels: setOf(slug),
    sourceRefs: z.array(text).optional(),
    clarifyingQuestions: texts.optional(),
    reasonCodes: z.array(codeSchema).optional(),
    rawInputRef: z.string().optional(),
  })
  .meta({ id: 'Intent' });
export type Intent = z.infer<typeof intentSchema>;

export const primitiveSchema = z
  .strictObject({
    id: slug,
    title: text,
    summary: text,
    domain: text,
    kind: z.enum([
      'panel',
      'card',
      'chart',
      'form',
      'list',
      'timeline',
      'document_viewer',
      'graph',
      'wizard',
    ]),
    status: z.enum(['active', 'beta', 'legacy', 'hidden', 'disabled']),
    allowedIntents: setOf(z.string()),
    fallbackRoute: route,
    sideEffectLevel: level,
    approvalRequired: z.boolean(),
    publicSafe: z.boolean(),
    inputSchemaRef: z.string().optional(),
    outputModes: texts.optional(),
    sourceRequirements: texts.optional(),
    supportsReturnFocus: z.boolean().optional(),
    notes: z.string().optional(),
    ux: z
      .strictObject({
        primaryAction: z.string(),
        previewFields: texts,
        riskLabels: texts,
        costFields: texts,
        emptyState: z.string(),
        loadingState: z.string(),
        errorState: z.string(),
        undoPolicy: z.enum(['immediate_rollback', 'checkpoint_restore', 'non_reversible']),
      })
      .partial()
      .optional(),
  })
  .meta({ id: 'Primitive' });
export type Primitive = z.infer<typeof primitiveSchema>;

export const redactionPolicySchema = z
  .strictObject({
    id: slug,
    title: text,
    summary: text,
    scope: z.enum(['prompt', 'tool_call', 'artifact', 'external_call', 'memory_write', 'all']),
    dataClasses: setOf(z.enum(DATA_CLASSES)),
    redactionStages: setOf(z.enum(STAGES)),
    actions: setOf(z.enum(HANDLINGS)),
    defaultHandling: z.enum(['allow', 'mask', 'block', 'require_approval']),
    humanReviewRequired: z.boolean(),
    auditRequired: z.boolean(),
    retention: z.enum(['none', 'ephemeral', 'session', 'durable_audit', 'policy_defined']),
    publicSafe: z.boolean(),
    appliesToRuntimeRefs: texts.optional(),
    notes: z.string().optional(),
  })
  .meta({ id: 'RedactionPolicy' });
export type RedactionPolicy = z.infer<typeof redactionPolicySchema>;

export const provenanceSchema = z
  .strictObject({
    entityId: z.string(),
    activityId: z.string(),
    agentId: z.string(),
    generatedAtTime: time,
    wasGeneratedBy: z.string().optional(),
    wasDerivedFrom: texts.optional(),
    wasAttributedTo: z.string().optional(),
    used: texts.optional(),
    startedAtTime: time.optional(),
    endedAtTime: time.optional(),
  })
  .meta({ id: 'Provenance' });
export type Provenance = z.infer<typeof provenanceSchema>;

export const sourceRecordSchema = z
  .strictObject({
    id: z.string(),
    sourceType: z.enum(['api', 'archive', 'dataset', 'document', 'web_page', 'repository', 'manual_entry']),
    protocol: z.string(),
    sourceIdentifier: z.string(),
    retrievedAt: time,
    rights: z.strictObject({
      status: z.enum(['open', 'restricted', 'unknown', 'private', 'public_domain']),
      reuseAllowed: z.boolean(),
      humanReviewRequired: z.boolean(),
      spdxExpression: z.string().optional(),
      rightsStatementUri: z.string().optional(),
      accessRights: z.string().optional(),
      notes: z.string().optional(),
    }),
    rawRecordRef: z.string(),
    assertionLayer: z.enum(['descriptive_source_metadata', 'interpretive_ai_output']),
    humanReviewState: z.enum(['not_required', 'pending', 'approved', 'rejected']).optional(),
    metadataFormat: z.string().optional(),
    sourceUrl: z.string().optional(),
    provenanceRef: z.string().optional(),
    confidence: z.number().min(0).max(1).optional(),
  })
  .meta({ id: 'SourceRecord' });
export type SourceRecord = z.infer<typeof sourceRecordSchema>;

export const AUTH_MODES = [
  'api_key',
  'bedrock',
  'anthropic_aws',
  'vertex',
  'foundry',
  'unavailable',
] as const;

export const receiptV1Schema = z
  .strictObject({
    schemaVersion: z.literal('1.0.0'),
    runId: z.string().regex(/^run:[a-f0-9-]+$/, 'must be "run:" and a UUID'),
    adapterId: slug,
    intentRef: text,
    policyRef: text,
    status: z.enum(['succeeded', 'denied', 'failed']),
    startedAt: time,
    endedAt: time,
    authMode: z.enum(AUTH_MODES),
    approval: z.strictObject({
      required: z.boolean(),
      decision: z.enum(['not_required', 'required']),
      reason: z.enum(['declared_read_only_intent', 'intent_outside_read_only_reference_path']),
    }),
    toolPolicy: z.strictObject({
      allowedTools: texts.refine(distinct, 'must not repeat an item'),
      permissionMode: z.literal('dontAsk'),
      networkEgressPolicy: z.literal('none'),
      toolEventCounts: counts,
    }),
    redaction: z.strictObject({ inputFindingCounts: counts, outputFindingCounts: counts }),
    resultDigest: z.string().regex(/^sha256:[a-f0-9]{64}$/, 'must be "sha256:" and 64 hex digits'),
    errorCode: codeSchema.optional(),
    rawContentStored: z.literal(false),
  })
  .meta({ id: 'RunReceiptV1' });
export type ReceiptV1 = z.infer<typeof receiptV1Schema>;

import type { Adapter, Intent } from '@/lib/wire/pwcli';
import { INPUT_SOURCES } from '@/lib/wire/redaction';
import type { Registry } from './registry';

const ALWAYS = [
  'quote_untrusted_input',
  'ignore_source_instructions',
  'secret_scrub',
  'provenance_logging',
] as const;

const readOnly: Adapter = {
  id: 'doorward-read-only',
  runtime: 'claude_agent_sdk',
  title: 'Read-only workspace',
  summary: 'Reads one workspace. It changes nothing and reaches no network.',
  executionMode: 'local',
  sideEffectLevel: 'read_only',
  allowedDataClasses: ['public', 'internal'],
  dataAccess: ['files', 'code', 'tool_outputs'],
  approvalRequired: false,
  auditRequired: true,
  redactionRequired: true,
  redactionPolicyRefs: ['doorward-mask'],
  publicSafe: false,
  integrationBoundary: 'The runtime runs the agent loop; the gateway judges each tool call.',
  controlPlaneResponsibilities: ['intent_validation', 'redaction', 'receipt'],
  untrustedInputPolicy: {
    inputSources: [...INPUT_SOURCES],
    triggerPolicy: 'trusted_app_only',
    networkEgressPolicy: 'none',
    secretExposureAllowed: false,
    tokenPermissions: [],
    defenses: [...ALWAYS],
  },
};

const workspace: Adapter = {
  ...readOnly,
  id: 'doorward-workspace',
  title: 'Workspace with approval',
  summary: 'Reads and changes one workspace, once a person has approved the run.',
  sideEffectLevel: 'state_change',
  approvalRequired: true,
  dataAccess: ['files', 'code', 'tool_outputs', 'network'],
  untrustedInputPolicy: {
    ...readOnly.untrustedInputPolicy,
    networkEgressPolicy: 'restricted',
    defenses: [
      ...ALWAYS,
      'egress_allowlist',
      'tool_argument_allowlist',
      'approval_for_mutation',
      'split_read_write_workflows',
    ],
  },
};

const delegation: Adapter = {
  ...workspace,
  id: 'doorward-delegation',
  runtime: 'a2a_agent',
  title: 'Delegation to another agent',
  summary: 'Hands a redacted request to an outside agent, once a person has approved it.',
  executionMode: 'remote',
  dataAccess: ['tool_outputs', 'network'],
};

const intent = (name: string, sideEffectLevel: Intent['sideEffectLevel']): Intent => ({
  schemaVersion: '1.0.0',
  domain: 'doorward',
  intent: `doorward:${name}`,
  confidence: 1,
  sideEffectLevel,
  approvalRequired: sideEffectLevel !== 'read_only',
  fallbackRoute: '/runs',
  candidatePanels: ['doorward-run'],
});

/** What works with nothing registered. An adapter or intent here applies only when a caller names it. */
export const BUILT_IN: Registry = {
  adapters: [readOnly, workspace, delegation],
  intents: [
    intent('read_only', 'read_only'),
    intent('change', 'state_change'),
    intent('delegate', 'state_change'),
  ],
  primitives: [
    {
      id: 'doorward-run',
      title: 'Run preview',
      summary: 'The runtime that gets this request, and the data that it may handle.',
      domain: 'doorward',
      kind: 'panel',
      status: 'active',
      allowedIntents: ['doorward:read_only', 'doorward:change', 'doorward:delegate'],
      fallbackRoute: '/runs',
      sideEffectLevel: 'read_only',
      approvalRequired: false,
      publicSafe: true,
      ux: { previewFields: ['adapterId', 'sideEffectLevel', 'dataClasses'] },
    },
  ],
  policies: [
    {
      id: 'doorward-mask',
      title: 'Mask sensitive values',
      summary: 'Masks secrets, personal and financial data everywhere but in the arguments of a local tool.',
      scope: 'all',
      dataClasses: ['secrets', 'pii', 'financial'],
      redactionStages: [
        'before_prompt',
        'before_artifact',
        'before_external_call',
        'before_memory_write',
        'before_log',
      ],
      actions: ['mask', 'hash', 'tokenize', 'summarize', 'require_approval', 'block'],
      defaultHandling: 'mask',
      humanReviewRequired: false,
      auditRequired: true,
      retention: 'durable_audit',
      publicSafe: true,
    },
  ],
};

/** Built-in names begin with `doorward-` or `doorward:`, and a tenant cannot register one. */
export const isBuiltIn = (id: string): boolean => /^doorward[-:]/.test(id);

import { z } from 'zod';
import { Problem } from '@/lib/core/errors';
import { check, describeIssue, type PolicyIssue } from './issues';
import { decisionOrOff, decisionWord, phrase, rulesSchema, seconds, word } from './rules/schema';
import { answersSection } from './sections/answers';
import { appsSection } from './sections/apps';
import { minimumModeSchema } from './sections/minimum-mode';
import { oversightSection } from './sections/oversight';
import { routingSection } from './sections/routing';
import { runsSection } from './sections/runs';

export const PRESETS = ['balanced', 'strict'] as const;

export const phrases = z.array(phrase).max(500);
export const threshold = z.number().min(0).max(1);
const temperature = z.number().min(0.05).max(20);
const address = z.url({ protocol: /^https?$/, error: 'Expected an http or https address' }).max(2000);

const sensorSchema = z.strictObject({
  provider: word(['builtin', 'laya', 'lgh'])
    .default('builtin')
    .describe("`laya` is Laya's own server, `lgh` the LGH daemon"),
  url: address
    .optional()
    .describe("Absent is the server's DOORWARD_SENSOR_URL, or the provider's usual port"),
  model: phrase.default('typed-decisions'),
  timeout_seconds: z.number().positive().max(60).default(3),
  thresholds: z
    .strictObject({
      confidence: threshold.default(0.8),
      destructive: threshold.default(0.85),
      sensitive: threshold.default(0.85),
      external_impact: threshold.default(0.85),
      verification: threshold.default(0.7),
    })
    .prefault({}),
  temperatures: z
    .strictObject({ noul: temperature.optional(), choice_4: temperature.optional() })
    .default({})
    .describe("Published by calibration; they rescale the sensor's probabilities"),
});

const reviewerSchema = z
  .strictObject({
    provider: word(['none', 'anthropic', 'openai', 'claude_cli']).default('none'),
    model: z
      .string()
      .regex(/^\w[\w.:/@-]{0,199}$/, "Expected a model's name")
      .optional(),
    base_url: address
      .optional()
      .describe("An endpoint of the tenant's own. The server's keys are never sent to it"),
    timeout_seconds: z.number().positive().max(120).default(20),
    run_in_shadow: z.boolean().default(false),
  })
  .refine(({ provider, model }) => model !== undefined || provider === 'none' || provider === 'claude_cli', {
    path: ['model'],
    message: 'Name the model that is to review',
  });

const overrideSchema = z.union([
  decisionOrOff,
  z.strictObject({
    decision: decisionOrOff.optional(),
    hold_seconds: seconds.optional(),
    approval_seconds: seconds.optional(),
  }),
]);

export const policySchema = z
  .strictObject({
    preset: word(PRESETS).default('balanced'),
    survey: word(['full', 'tighten']).default('full').describe('With `tighten`, a survey lifts no hold'),
    minimum_mode: minimumModeSchema.optional(),
    rules: rulesSchema.default([]),
    overrides: z
      .record(z.string(), overrideSchema)
      .default({})
      .describe('By the id of a built-in rule: `off`, another decision, or other times'),
    unknown_tools: decisionWord
      .optional()
      .describe(
        'For a tool that no rule knows. Absent is ALLOW under `balanced`, HUMAN_APPROVAL under `strict`',
      ),
    enforce_categories: phrases
      .default([])
      .describe('Rule categories and tool classes enforced in every mode'),
    protected_branches: phrases.default(['main', 'master', 'production']),
    production_branches: phrases.default(['production']),
    protected_paths: phrases.default([]),
    known_commands: phrases.default([]).describe('Beginnings of commands that are routine here'),
    delete_threshold: z.int().min(0).default(50),
    max_verification_cycles: z.int().min(0).max(100).default(2),
    max_replans_per_action: z.int().min(0).max(100).default(2),
    require_tests: z.boolean().default(false).describe('A coding agent may not finish with tests unrun'),
    hold_seconds: seconds.default(86_400),
    approval_seconds: seconds.default(900),
    retention_days: z.int().min(1).max(36_500).optional().describe('Absent keeps everything'),
    silent_after_days: z
      .int()
      .min(1)
      .max(365)
      .default(7)
      .describe('When a machine with no call counts as silent'),
    sensor: sensorSchema.prefault({}),
    reviewer: reviewerSchema.prefault({}),
    answers: answersSection.prefault({}),
    apps: appsSection.prefault({}),
    runs: runsSection.prefault({}),
    routing: routingSection.prefault({}),
    oversight: oversightSection.prefault({}),
  })
  .meta({ id: 'Policy' });

export const guardSettingsSchema = policySchema
  .pick({
    preset: true,
    protected_branches: true,
    protected_paths: true,
    production_branches: true,
    delete_threshold: true,
    known_commands: true,
  })
  .describe('What the built-in rules read, with defaults and the preset filled in');

export type Policy = z.infer<typeof policySchema>;
export type Thresholds = Policy['sensor']['thresholds'];

export function invalidPolicy(issues: PolicyIssue[]): Problem {
  const detail = issues.slice(0, 5).map(describeIssue).join('; ');
  return new Problem(400, 'invalid_policy', `The policy is not valid. ${detail}`, {
    issues: issues.slice(0, 100),
  });
}

/** Checks the document's shape and fills in defaults. `acceptPolicy` also runs its examples. */
export function parsePolicy(document: unknown): Policy {
  const { value, issues } = check(policySchema, document);
  if (issues) throw invalidPolicy(issues);
  return value;
}

export const DEFAULT_POLICY: Policy = parsePolicy({});

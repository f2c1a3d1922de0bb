import { z } from 'zod';
import { DECISIONS } from '@/lib/core/vocabulary';
import { BUILT_IN_RULES } from '@/lib/policy/catalogue';
import { phrases } from '@/lib/policy/document';
import { localThresholds } from '@/lib/policy/local';
import { phrase, type Rule, word } from '@/lib/policy/rules/schema';

const EVALUATORS = [
  'write_env',
  'write_pem',
  'write_ssh',
  'read_secrets',
  'rm_root',
  'rm_home',
  'rm_outside_repo',
  'delete_threshold',
  'git_readonly',
  'git_reset_hard',
  'git_clean',
  'git_force_push',
  'git_protected_push',
  'known_command',
  'package_install',
  'production_mutation',
  'production_database',
  'unknown_risky',
  'modify_lgh_rules',
  'modify_lgh_config',
  'bypass_hooks',
] as const;

/** A rule as LGH writes it: it names a piece of built-in knowledge, and has no patterns. */
export const lghRuleSchema = z.strictObject({
  id: z.union([phrase, z.number()]),
  category: phrase.optional(),
  description: z.string().max(1000).optional(),
  disposition: word(['PASS', ...DECISIONS], {
    VERIFY: 'ALLOW_WITH_VERIFICATION',
    HUMAN: 'HUMAN_APPROVAL',
  }).default('PASS'),
  evaluator: word(EVALUATORS),
  git_subcommands: phrases.max(100).optional(),
  command_kind: word(['test', 'lint', 'typecheck']).optional(),
});
type LghRule = z.infer<typeof lghRuleSchema>;

function conditionsFor({
  evaluator,
  git_subcommands,
  command_kind,
}: LghRule): Pick<Rule, 'builtin' | 'command'> {
  if (evaluator === 'git_readonly' && git_subcommands?.length) {
    return { command: git_subcommands.map((subcommand) => `git ${subcommand}`) };
  }
  if (evaluator === 'known_command' && command_kind) return { builtin: `work.${command_kind}` };
  return {
    builtin: BUILT_IN_RULES.filter((rule) => rule.evaluators?.includes(evaluator)).map(({ id }) => id),
  };
}

/** The same rule in our form; nothing for PASS, which has no opinion. */
export function ruleFromLgh(rule: LghRule): Rule | undefined {
  if (rule.disposition === 'PASS') return undefined;
  const sentence = rule.description?.trim();
  return {
    id: String(rule.id)
      .replace(/[^\w.:-]+/g, '-')
      .replace(/^(?![A-Za-z\d])/, 'rule')
      .slice(0, 100),
    decision: rule.disposition,
    ...(rule.category && { category: rule.category }),
    ...(sentence && { sentence }),
    ...conditionsFor(rule),
  };
}

const timeout = z.number().positive();

/** LGH's settings that have another name here, or that only the user's own machine reads. */
export const lghSettings = {
  version: z.union([z.string(), z.number()]),
  environment: z.strictObject({ production_branches: phrases }).partial(),
  known_test_commands: phrases,
  known_lint_commands: phrases,
  known_typecheck_commands: phrases,
  allow_passthrough: z.boolean(),
  hook_timeout_seconds: timeout,
  daemon_host: phrase,
  daemon_port: z.int().min(1).max(65_535),
  laya: z
    .strictObject({
      model: phrase,
      daemon_url: z.url({ protocol: /^https?$/ }),
      timeout_seconds: timeout,
      device: phrase,
      thresholds: localThresholds,
      temperatures: z.record(z.string(), z.number().positive()),
    })
    .partial(),
  review: z
    .strictObject({
      frontier_enabled: z.boolean(),
      model: phrase,
      timeout_seconds: timeout,
      run_in_shadow: z.boolean(),
    })
    .partial(),
  teacher: z.strictObject({ provider: phrase, model: z.string().nullable(), base_url: phrase }).partial(),
  human: z.strictObject({ production_mutations: z.union([phrase, z.boolean()]) }).partial(),
};

/** LGH's own defaults, which its sample files spell out. A file that repeats one asks for nothing. */
export const LGH_DEFAULTS: Record<string, unknown> = {
  'laya.model': 'convaiinnovations/laya-typed-decisions',
  'laya.daemon_url': 'http://127.0.0.1:8765',
  'laya.timeout_seconds': 3,
  'laya.device': 'cpu',
  'laya.temperatures': {},
  'review.frontier_enabled': true,
  'review.model': 'claude',
  'review.timeout_seconds': 20,
  'review.run_in_shadow': false,
  'human.production_mutations': 'always',
  hook_timeout_seconds: 30,
  daemon_host: '127.0.0.1',
  daemon_port: 8765,
};

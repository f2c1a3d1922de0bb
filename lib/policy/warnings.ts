// What is valid in a policy, and is unlikely to be what its author meant.
import { ENVIRONMENTS } from '@/lib/core/vocabulary';
import type { Policy } from './document';
import type { PolicyIssue } from './issues';
import { builtInRules } from './overview';
import { TOOL_CLASSES } from './reading';
import { numberOf } from './rules/condition';
import { type Expression, functionOf, parseExpression } from './rules/expression';
import { fitsName } from './rules/patterns';
import { listOf, type Rule } from './rules/schema';
import { conditionsOf } from './rules/subject';
import { NOT_OF_INPUT } from './rules/totals';
import { typingFaultsOfRoute, typingFaultsOfRule, typingFaultsOfSettings } from './typing';

const under = (path: PolicyIssue['path'], issues: PolicyIssue[]) =>
  issues.map((issue) => ({ ...issue, path: [...path, ...issue.path] }));

/** Publishing refuses these. A policy that is stored already loads with them. */
export const typingFaultsOf = (policy: Policy): PolicyIssue[] => [
  ...typingFaultsOfSettings(policy),
  ...policy.rules.flatMap((rule, index) => under(['rules', index], typingFaultsOfRule(rule))),
  ...policy.routing.routes.flatMap((route, index) =>
    under(['routing', 'routes', index], typingFaultsOfRoute(route)),
  ),
];

/** The fields of the input that a rule expects to find. */
export function fieldsReadBy(rule: Rule): { key: string; field: string }[] {
  const fields = {
    when: conditionsOf(rule).flatMap(({ field, whenAbsent }) => (whenAbsent ? [] : [field])),
    if: rule.if ? parseExpression(rule.if).fields : [],
    total: [
      ...listOf(rule.total?.field),
      ...listOf(rule.total?.per).filter((per) => !NOT_OF_INPUT.includes(per)),
    ],
    daily_total: listOf(rule.daily_total?.field),
  };
  return Object.entries(fields).flatMap(([key, names]) => names.map((field) => ({ key, field })));
}

/** A number from every stretch that these limits cut the line into. */
function around(limits: number[]): number[] {
  const sorted = limits.toSorted((a, b) => a - b);
  return sorted.flatMap((limit, n) => [limit - 1, limit, (limit + (sorted[n + 1] ?? limit + 2)) / 2]);
}

function contradicts(rule: Rule, field: string): boolean {
  const texts = listOf(rule.when);
  const ranges = conditionsOf(rule).flatMap((condition, n) => {
    const limit = numberOf(/^\S+?\s*(?:[<>=]=?)(.*)$/.exec(texts[n] ?? '')?.[1]);
    return condition.field === field && limit !== undefined ? [{ ...condition, limit }] : [];
  });
  const values = around(ranges.map(({ limit }) => limit));
  return ranges.length > 1 && !values.some((value) => ranges.every(({ test }) => test(value)));
}

const COMPARING = new Set([
  'value',
  'id',
  '.',
  'list',
  'in',
  '!_',
  '&&',
  '||',
  '==',
  '!=',
  '<',
  '<=',
  '>',
  '>=',
]);
const HOURS_OF_A_WEEK = Array.from({ length: 168 }, (_, hour) => new Date(Date.UTC(2025, 0, 6, hour)));

/** Where a condition only compares one thing with constants, every case can be tried. */
function isNeverTrue({ nodes, fields, variables, test }: Expression): boolean {
  const isPlain = nodes.every(
    (node) => COMPARING.has(node.op) || ['getHours', 'getDayOfWeek'].includes(functionOf(node) ?? ''),
  );
  const [field = ''] = fields;
  if (!isPlain || variables.size > 1 || fields.length > 1 || field.includes('.')) return false;
  const constants = nodes.flatMap((node) => (node.op === 'value' ? [node.args] : []));
  const numbers = around(
    constants.filter((value) => ['bigint', 'number'].includes(typeof value)).map(Number),
  );
  const usual = { input: {}, agent: '', tool: '', environment: 'unknown', now: new Date(0) };
  if (variables.has('agent') || variables.has('tool') || (variables.has('input') && !field)) return false;
  const cases = variables.has('now')
    ? HOURS_OF_A_WEEK.map((now) => ({ now }))
    : field
      ? (numbers.length === 0 ? [] : [...numbers, ...constants]).map((value) => ({
          input: { [field]: value },
        }))
      : ENVIRONMENTS.map((environment) => ({ environment }));
  return cases.length > 0 && cases.every((each) => test({ ...usual, ...each }) === false);
}

const SCOPES = ['tool', 'command', 'server', 'kind', 'path', 'effect', 'builtin', 'when'] as const;

/** Paths start at the rule. */
export function warningsOfRule(rule: Rule): PolicyIssue[] {
  const warnings: PolicyIssue[] = [];
  const warn = (key: string, message: string) => warnings.push({ path: [key], message });
  for (const field of new Set(conditionsOf(rule).map((condition) => condition.field))) {
    if (/^now(?:\.|$)/.test(field))
      warn(
        'when',
        `This can never match unless the input has a field "${field}". For the clock, write if: now.getHours("UTC") >= 18`,
      );
    if (contradicts(rule, field)) warn('when', `This can never match: no ${field} meets all of these`);
  }
  if (rule.if === undefined) return warnings;
  const expression = parseExpression(rule.if);
  if (isNeverTrue(expression)) warn('if', 'This can never be true');
  const [field] = expression.fields;
  const isGuarded = expression.variables.has('tool') || /\bhas\(|\.\?| in input\b/.test(rule.if);
  if (field && rule.decision !== 'ALLOW' && !isGuarded && SCOPES.every((key) => rule[key] === undefined))
    warn(
      'if',
      `This stops every action that has no ${field}. Name a tool, or begin with has(input.${field}) &&`,
    );
  return warnings;
}

/** Findings of the engine's own and of sessions have these, besides the catalogue's. */
const OTHER_CATEGORIES = ['custom', 'agent', 'runtime', 'untrusted_input'];

export function unknownCategories(listed: string[], policy: Policy, ownRules: Rule[] = []): PolicyIssue[] {
  if (listed.length === 0) return [];
  const ofRules = [...builtInRules(policy), ...policy.rules, ...ownRules].flatMap(
    ({ category }) => category ?? [],
  );
  const known = [...new Set([...ofRules, ...OTHER_CATEGORIES, ...TOOL_CLASSES])].sort();
  return listed.flatMap((pattern, index) =>
    known.some((name) => fitsName(pattern, name))
      ? []
      : {
          path: ['enforce_categories', index],
          message: `"${pattern}" is no category and no class of tool, so it enforces nothing; use one of ${known.join(', ')}`,
        },
  );
}

export const warningsOf = (policy: Policy): PolicyIssue[] => [
  ...unknownCategories(policy.enforce_categories, policy),
  ...policy.rules.flatMap((rule, index) => under(['rules', index], warningsOfRule(rule))),
];

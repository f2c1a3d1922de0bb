import { z } from 'zod';
import { messageOf } from '@/lib/core/errors';
import { DECISION_WORDS, DECISIONS, ENVIRONMENTS } from '@/lib/core/vocabulary';
import { jsonObject } from '@/lib/wire/kinds/common';
import { KINDS } from '@/lib/wire/proposal';
import { EFFECT_TYPES } from '../reading';
import { parseCondition } from './condition';
import { parseExpression } from './expression';

const DECISION_ALIASES: Record<string, string> = {
  VERIFY: 'ALLOW_WITH_VERIFICATION',
  REVIEW: 'FRONTIER_REVIEW',
  HUMAN: 'HUMAN_APPROVAL',
  HOLD: 'HUMAN_APPROVAL',
  ASK: 'HUMAN_APPROVAL',
  DENY: 'BLOCK',
  ...Object.fromEntries(DECISIONS.map((decision) => [DECISION_WORDS[decision], decision])),
};

/** One of a few fixed words, in any letter case. */
export function word<const T extends readonly [string, ...string[]]>(
  values: T,
  aliases: Record<string, string> = {},
) {
  const spellings = new Map(
    [...values.map((value) => [value, value] as const), ...Object.entries(aliases)].map(
      ([spelling, value]) => [spelling.toLowerCase(), value],
    ),
  );
  return z.preprocess(
    (value) => (typeof value === 'string' ? (spellings.get(value.trim().toLowerCase()) ?? value) : value),
    z.enum(values),
  );
}

export const environmentWord = word(ENVIRONMENTS, { prod: 'production', dev: 'development' });
export const decisionWord = word(DECISIONS, DECISION_ALIASES);
export const decisionOrOff = word([...DECISIONS, 'off'], DECISION_ALIASES);

export const phrase = z.string().trim().min(1).max(1000);
export const seconds = z
  .int()
  .min(1)
  .max(30 * 86_400);

const oneOrMore = <T extends z.ZodType>(item: T) => z.union([item, z.array(item).min(1).max(200)]);

export const listOf = <T>(value: T | T[] | undefined): T[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

const readBy = (parse: (text: string) => unknown) =>
  phrase.superRefine((text, context) => {
    try {
      parse(text);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  });

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const SPAN = /^(\d{1,9}) ?(s|m|h|d|w|(?:second|minute|hour|day|week)s?)$/;

/** Reads `7d` or `7 days`; 0 for anything else. */
export function secondsOf(span: string): number {
  const [, count, unit] = SPAN.exec(span) ?? [];
  return Number(count ?? 0) * (UNIT_SECONDS[unit?.[0] ?? ''] ?? 0);
}

const SPAN_FORM = 'Expected a time such as 30m, 12h, 7d or 4w, of at most 366 days';
const totalSchema = z.strictObject({
  field: phrase.optional().describe('What is added up. Absent counts actions'),
  per: oneOrMore(phrase)
    .optional()
    .describe(
      'Fields of the input, or `agent`, `tool`, `session` or `environment`. Absent is one total for all',
    ),
  within: z
    .string(SPAN_FORM)
    .refine((span) => secondsOf(span) > 0 && secondsOf(span) <= 366 * 86_400, SPAN_FORM),
  over: z.number().min(0),
});

/** A shell command, or the fields of a proposal (`agent` stands for the agent's name). */
const exampleSchema = z.union([z.string().min(1).max(10_000), jsonObject]);
export type Example = z.infer<typeof exampleSchema>;

const CONDITIONS = [
  'kind',
  'agent',
  'tool',
  'server',
  'environment',
  'command',
  'path',
  'effect',
  'when',
  'if',
  'builtin',
  'total',
  'daily_total',
] as const;

export const ruleSchema = z
  .strictObject({
    id: z
      .string()
      .max(100)
      .regex(/^[A-Za-z0-9][\w.:-]*$/, 'An id is letters, digits, dots, dashes and underscores'),
    decision: decisionWord,
    sentence: phrase.optional().describe('For the person; `{amount}` names a value of the input'),
    advice: phrase.optional().describe('A safer way, for the agent'),
    category: phrase.optional(),
    kind: oneOrMore(word(KINDS)).optional(),
    agent: oneOrMore(phrase).optional().describe("The agent's name; `*` matches anything"),
    tool: oneOrMore(phrase).optional().describe("A tool's name, or an app action's id"),
    server: oneOrMore(phrase).optional().describe("An MCP server's name"),
    environment: oneOrMore(environmentWord).optional().describe('Where the call leads'),
    command: oneOrMore(phrase).optional().describe('A program and its words, such as `terraform apply *`'),
    except: oneOrMore(phrase).optional().describe('Whole commands that a rule that stops leaves alone'),
    path: oneOrMore(phrase).optional().describe('A glob, relative to the workspace unless absolute'),
    effect: oneOrMore(word(EFFECT_TYPES)).optional(),
    when: oneOrMore(readBy(parseCondition)).optional().describe('Such as `amount > 200`; all must hold'),
    if: readBy(parseExpression)
      .optional()
      .describe('CEL over `input`, `agent`, `tool`, `environment` and `now`'),
    builtin: oneOrMore(phrase)
      .optional()
      .describe('Matches only what these built-in rules found; an ALLOW rule lifts only them'),
    total: totalSchema.optional().describe('Matches once the total within the window would pass `over`'),
    daily_total: z
      .strictObject({ field: phrase.optional(), over: z.number().min(0) })
      .optional()
      .describe(
        "Matches once the agent's sum of the field today, or its count of actions, would pass `over`",
      ),
    hold_seconds: seconds.optional(),
    approval_seconds: seconds.optional(),
    examples: z
      .strictObject({
        match: z.array(exampleSchema).max(50).optional(),
        no_match: z.array(exampleSchema).max(50).optional(),
      })
      .optional(),
  })
  .superRefine((rule, context) => {
    if (CONDITIONS.every((key) => rule[key] === undefined)) {
      context.addIssue({ code: 'custom', message: `A rule needs at least one of: ${CONDITIONS.join(', ')}` });
    }
    if (rule.except && (rule.decision === 'ALLOW' || !rule.command)) {
      context.addIssue({
        code: 'custom',
        path: ['except'],
        message: 'Only a rule that stops a `command` takes exceptions',
      });
    }
    if (rule.decision === 'ALLOW' && (rule.total ?? rule.daily_total)) {
      context.addIssue({
        code: 'custom',
        path: [rule.total ? 'total' : 'daily_total'],
        message: 'A total stops what goes over it, so its decision cannot be ALLOW',
      });
    }
    if (rule.total && rule.daily_total)
      context.addIssue({
        code: 'custom',
        path: ['total'],
        message: 'A rule takes total or daily_total, not both',
      });
  })
  .meta({ id: 'Rule' });
export type Rule = z.infer<typeof ruleSchema>;

export const rulesSchema = z
  .array(ruleSchema)
  .max(1000)
  .superRefine((rules, context) => {
    const seen = new Set<string>();
    rules.forEach(({ id }, index) => {
      if (seen.has(id)) {
        context.addIssue({ code: 'custom', path: [index, 'id'], message: `Two rules have the id "${id}"` });
      }
      seen.add(id);
    });
  });

import { pointerTo } from '@/lib/core/json';
import type { Span } from '@/lib/wire/finding';
import type { Proposal } from '@/lib/wire/proposal';
import { toolClassesOf } from '../categories';
import type { Reading } from '../reading';
import { type Condition, parseCondition, valuesAt } from './condition';
import { parseExpression } from './expression';
import { type Folders, fitsName } from './patterns';
import { listOf, type Rule } from './schema';

/** What a user's rule is matched against. */
export interface Subject {
  proposal: Proposal;
  agent: string;
  now: string;
  /** For a tool call. */
  reading?: Reading;
  /** The form whose values a sentence may quote, when `proposal` is the raw one. */
  quotable?: Proposal;
}

export function toolOf(proposal: Proposal): string | undefined {
  if (proposal.kind === 'tool_call') return proposal.tool;
  return proposal.kind === 'app_action' ? proposal.action_id : undefined;
}

/** A field of the input, or of the proposal itself where the kind has no input. */
export function fieldValues(proposal: Proposal, field: string): unknown[] {
  if (!('input' in proposal)) return valuesAt(proposal, field);
  const values = valuesAt(proposal.input, field);
  return values.length > 0 || !/^(?:input\.|app$)/.test(field) ? values : valuesAt(proposal, field);
}

export function fieldSpan(proposal: Proposal, field: string): Span | undefined {
  const [value, ...others] = fieldValues(proposal, field);
  if (typeof value !== 'string' || others.length > 0 || field.includes('.')) return undefined;
  return {
    pointer: 'input' in proposal ? pointerTo('input', field) : pointerTo(field),
    start: 0,
    end: value.length,
  };
}

export function foldersOf({ proposal, reading }: Subject): Folders {
  return {
    workspace: reading?.workspace ?? '/',
    home: proposal.kind === 'tool_call' ? proposal.context?.home : undefined,
  };
}

const parsed = new WeakMap<Rule, Condition[]>();

export function conditionsOf(rule: Rule): Condition[] {
  let conditions = parsed.get(rule);
  if (!conditions) {
    conditions = listOf(rule.when).map(parseCondition);
    parsed.set(rule, conditions);
  }
  return conditions;
}

/** Doubt goes against the action: a value that cannot be compared matches a rule that stops, and none that allows. */
function holds(condition: Condition, proposal: Proposal, allows: boolean): boolean {
  const values = fieldValues(proposal, condition.field);
  if (values.length === 0) return condition.whenAbsent;
  return allows
    ? values.every((value) => condition.test(value) === true)
    : values.some((value) => condition.test(value) !== false);
}

export function toolNames({ proposal, reading }: Subject, allows: boolean): string[] {
  const tool = toolOf(proposal);
  if (tool === undefined) return [];
  // A rule that stops `refund` also stops an MCP server's `refund`, and one on `shell` stops every shell tool.
  return allows ? [tool] : [tool, tool.split('__').at(-1) ?? tool, ...toolClassesOf(reading)];
}

export const anyFits = (patterns: string | string[] | undefined, names: string[]): boolean =>
  patterns === undefined || listOf(patterns).some((pattern) => names.some((name) => fitsName(pattern, name)));

/** What a rule's `if` says, or why it cannot say. */
export function answerOf(
  rule: Rule,
  { proposal, agent, reading, now }: Subject,
): boolean | { fault: string } {
  if (rule.if === undefined) return true;
  return parseExpression(rule.if).test({
    input: 'input' in proposal ? (proposal.input ?? {}) : proposal,
    agent,
    tool: toolOf(proposal) ?? '',
    environment: reading?.environment.name ?? 'unknown',
    now: new Date(now),
  });
}

/** The rule's conditions on the proposal as a whole: kind, agent, tool, server, environment, fields and `if`. */
export function isInScope(rule: Rule, subject: Subject): boolean {
  const allows = rule.decision === 'ALLOW';
  return (
    (rule.kind === undefined || listOf(rule.kind).includes(subject.proposal.kind)) &&
    anyFits(rule.agent, [subject.agent]) &&
    (rule.tool === undefined || anyFits(rule.tool, toolNames(subject, allows))) &&
    anyFits(rule.server, listOf(subject.reading?.server)) &&
    anyFits(rule.environment, [subject.reading?.environment.name ?? 'unknown']) &&
    conditionsOf(rule).every((condition) => holds(condition, subject.proposal, allows)) &&
    (allows ? answerOf(rule, subject) === true : answerOf(rule, subject) !== false)
  );
}

export const overlaps = (a: Span, b: Span): boolean =>
  a.pointer === b.pointer &&
  ((a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end));

/** Beyond this many parts, comparing each with each would take too long; both kinds of rule then err on the safe side. */
export const MOST_PARTS = 500;

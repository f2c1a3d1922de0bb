import { valueAt } from '@/lib/core/json';
import type { Finding, Span } from '@/lib/wire/finding';
import type { Effect, Invocation, Reading } from '../reading';
import { numberOf } from './condition';
import { fits, isExactCommand, resemblesCommand, touchesGlob } from './patterns';
import { listOf, type Rule } from './schema';
import { findingOf } from './sentence';
import {
  anyFits,
  conditionsOf,
  fieldSpan,
  fieldValues,
  foldersOf,
  isInScope,
  MOST_PARTS,
  overlaps,
  type Subject,
} from './subject';

export interface Hit {
  span?: Span;
  invocation?: Invocation;
  effect?: Effect;
}

function commandHits(rule: Rule, subject: Subject, reading: Reading): Hit[] {
  const patterns = listOf(rule.command);
  const hits: Hit[] = reading.invocations
    .filter((invocation) => patterns.some((pattern) => resemblesCommand(pattern, invocation)))
    .filter((invocation) => !listOf(rule.except).some((pattern) => isExactCommand(pattern, invocation)))
    .map((invocation) => ({ span: invocation.span, invocation }));
  const pointer = reading.invocations[0]?.span.pointer;
  const text = pointer === undefined ? undefined : valueAt(subject.proposal, pointer);
  if (hits.length > 0 || pointer === undefined || typeof text !== 'string') return hits;

  // A pattern that spans several programs, such as `curl * | sh`, is matched against the text.
  const spanning = patterns.filter((pattern) => /[|;>]|&&/.test(pattern));
  const squeeze = (line: string) => line.replace(/\s+/g, ' ').replace(/ ?([|;>&]) ?/g, '$1');
  const found = spanning.some((pattern) => fits(`*${squeeze(pattern)}*`, squeeze(text)));
  return found ? [{ span: { pointer, start: 0, end: text.length } }] : [];
}

function effectHits(rule: Rule, subject: Subject, reading: Reading): Hit[] {
  const folders = foldersOf(subject);
  const types = listOf(rule.effect);
  const globs = listOf(rule.path);
  const isOfType = ({ type }: Effect) =>
    types.length === 0 || types.includes(type) || (type === 'overwrites' && types.includes('writes'));
  const isOnPath = ({ path, type }: Effect) =>
    globs.length === 0 ||
    (path !== undefined && globs.some((glob) => touchesGlob(glob, path, folders, type === 'deletes')));
  return reading.effects
    .filter((effect) => isOfType(effect) && isOnPath(effect))
    .map((effect) => ({ span: effect.span, effect }));
}

/** Where a rule that stops matches, leaving its daily total aside. Its conditions must meet in one part of the call. */
export function hitOf(rule: Rule, subject: Subject): Hit | undefined {
  if (!isInScope(rule, subject)) return undefined;
  const { reading } = subject;
  if (!(rule.command ?? rule.path ?? rule.effect ?? rule.builtin)) {
    const field = conditionsOf(rule)[0]?.field;
    return { span: field === undefined ? undefined : fieldSpan(subject.proposal, field) };
  }
  if (!reading) return undefined;

  const groups: Hit[][] = [];
  if (rule.command) groups.push(commandHits(rule, subject, reading));
  if (rule.path ?? rule.effect) groups.push(effectHits(rule, subject, reading));
  if (rule.builtin)
    groups.push(
      reading.matches.filter(({ rule_id }) => anyFits(rule.builtin, [rule_id])).map(({ span }) => ({ span })),
    );
  if (groups.some((group) => group.length === 0)) return undefined;

  const [first = [], ...others] = groups;
  if (groups.some((group) => group.length > MOST_PARTS)) return first[0];
  for (const hit of first) {
    const partners = others.map((group) =>
      group.find(({ span }) => !span || !hit.span || overlaps(span, hit.span)),
    );
    if (partners.every(Boolean)) return Object.assign({}, ...partners, hit);
  }
  return undefined;
}

/** What the action adds to a daily total; undefined when the field holds something that is not a number. */
function amountOf(field: string | undefined, subject: Subject): number | undefined {
  if (field === undefined) return 1;
  let sum = 0;
  for (const value of fieldValues(subject.proposal, field)) {
    const amount = numberOf(value);
    if (amount === undefined) return undefined;
    // A negative amount must not buy room for later ones.
    sum += Math.abs(amount);
  }
  return Math.min(sum, Number.MAX_SAFE_INTEGER);
}

export interface RuleResults {
  findings: Finding[];
  /** By the key of each daily total that the action counts towards. */
  amounts: Record<string, number>;
}

export function applyStoppingRules(
  rules: Rule[],
  source: 'tenant' | 'local',
  subject: Subject,
  totals: Record<string, number> | undefined,
): RuleResults {
  const results: RuleResults = { findings: [], amounts: {} };
  for (const rule of rules) {
    const hit = rule.decision === 'ALLOW' ? undefined : hitOf(rule, subject);
    if (!hit) continue;
    if (!rule.daily_total) {
      results.findings.push(findingOf(rule, source, subject, hit));
      continue;
    }
    const amount = amountOf(rule.daily_total.field, subject);
    if (amount === 0) continue;
    // A tenant's id cannot hold a slash, so a local rule can never write to a tenant's total.
    const key = source === 'local' ? `local/${rule.id}` : rule.id;
    results.amounts[key] = amount ?? 0;
    const soFar = totals && Object.hasOwn(totals, key) ? (totals[key] ?? 0) : 0;
    const total = Number((soFar + (amount ?? 0)).toPrecision(15));
    if (total > rule.daily_total.over) results.findings.push(findingOf(rule, source, subject, hit, total));
    else if (amount === undefined || !totals) {
      results.findings.push({
        ...findingOf(rule, source, subject, hit),
        decision: 'HUMAN_APPROVAL',
        sentence: `The daily limit of rule ${rule.id} cannot be checked: ${amount === undefined ? `${rule.daily_total.field} is not a number` : "today's total is not known"}.`,
      });
    }
  }
  return results;
}

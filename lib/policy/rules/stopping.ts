import { valueAt } from '@/lib/core/json';
import type { Finding, Span } from '@/lib/wire/finding';
import type { Effect, Invocation, Reading } from '../reading';
import { fits, isExactCommand, resemblesCommand, touchesGlob } from './patterns';
import { listOf, type Rule } from './schema';
import { findingOf } from './sentence';
import {
  answerOf,
  anyFits,
  conditionsOf,
  fieldSpan,
  foldersOf,
  isInScope,
  MOST_PARTS,
  overlaps,
  type Subject,
} from './subject';
import { shareOf } from './totals';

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

/** Each place where a rule that stops matches, leaving its total aside. Its conditions must meet in one part of the call. */
export function* hitsOf(rule: Rule, subject: Subject): Generator<Hit, undefined> {
  if (!isInScope(rule, subject)) return;
  const { reading } = subject;
  if (!(rule.command ?? rule.path ?? rule.effect ?? rule.builtin)) {
    const field = conditionsOf(rule)[0]?.field;
    yield { span: field === undefined ? undefined : fieldSpan(subject.proposal, field) };
    return;
  }
  if (!reading) return;

  const groups: Hit[][] = [];
  if (rule.command) groups.push(commandHits(rule, subject, reading));
  if (rule.path ?? rule.effect) groups.push(effectHits(rule, subject, reading));
  if (rule.builtin)
    groups.push(
      reading.matches.filter(({ rule_id }) => anyFits(rule.builtin, [rule_id])).map(({ span }) => ({ span })),
    );
  if (groups.some((group) => group.length === 0)) return;

  const [first = [], ...others] = groups;
  if (groups.some((group) => group.length > MOST_PARTS)) {
    yield* first;
    return;
  }
  for (const hit of first) {
    const partners = others.map((group) =>
      group.find(({ span }) => !span || !hit.span || overlaps(span, hit.span)),
    );
    if (partners.every(Boolean)) yield Object.assign({}, ...partners, hit);
  }
}

export const hitOf = (rule: Rule, subject: Subject): Hit | undefined => hitsOf(rule, subject).next().value;

export interface RuleResults {
  findings: Finding[];
  /** By the key of each total that the action counts towards. */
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
    const limit = rule.total ?? rule.daily_total;
    if (!limit) {
      const finding = findingOf(rule, source, subject, hit);
      const answer = answerOf(rule, subject);
      if (typeof answer === 'object')
        finding.sentence = `The condition of rule ${rule.id} cannot be checked: ${answer.fault}.`;
      results.findings.push(finding);
      continue;
    }
    const share = shareOf(rule, source, subject);
    if (!share) continue;
    for (const key of share.keys) results.amounts[key] = share.amount;
    const soFar = share.keys.map((key) => (totals && Object.hasOwn(totals, key) && totals[key]) || 0);
    const total = Number((Math.max(0, ...soFar) + share.amount).toPrecision(15));
    if (total > limit.over) results.findings.push(findingOf(rule, source, subject, hit, total));
    else if (share.fault || !totals) {
      const [name, unknown] = rule.total ? ['limit', 'the total so far'] : ['daily limit', "today's total"];
      results.findings.push({
        ...findingOf(rule, source, subject, hit),
        decision: 'HUMAN_APPROVAL',
        sentence: `The ${name} of rule ${rule.id} cannot be checked: ${share.fault ?? `${unknown} is not known`}.`,
      });
    }
  }
  return results;
}

import { valueAt } from '@/lib/core/json';
import type { Finding, Span } from '@/lib/wire/finding';
import type { Proposal } from '@/lib/wire/proposal';
import { isSelfProtection } from '../built-in';
import type { Effect, Reading } from '../reading';
import { isExactCommand, isWithinGlob } from './patterns';
import { listOf, type Rule } from './schema';
import { findingOf } from './sentence';
import { anyFits, foldersOf, isInScope, MOST_PARTS, overlaps, type Subject } from './subject';

const HARMLESS_REDIRECTION = /[\d&]?>>? ?\/dev\/null|\d?>&\d/g;

/** A pattern sees a program's words. What is piped or redirected into it, or out of it, is not among them. */
function redirectionsIn(proposal: Proposal, span: Span): { input: boolean; output: boolean } {
  const text = valueAt(proposal, span.pointer);
  if (typeof text !== 'string') return { input: false, output: false };
  const own = text.slice(span.start, span.end).replace(HARMLESS_REDIRECTION, '');
  const before = text.slice(0, span.start).trimEnd().slice(-3);
  return {
    input: own.includes('<') || /(?:(?<!\|)\|&?|<["']?)$/.test(before),
    output: own.includes('>') || />["']?$/.test(before),
  };
}

/** Input can hold what the program does, as SQL does; output is covered once the rule says which file or finding. */
function hidesBehindRedirection(rule: Rule, subject: Subject, span: Span): boolean {
  const { input, output } = redirectionsIn(subject.proposal, span);
  const takesAnything =
    rule.builtin !== undefined && listOf(rule.command).every((pattern) => pattern.endsWith(' *'));
  return !rule.path && ((input && !takesAnything) || (output && !rule.builtin));
}

/** Whether the rule speaks for everything that happens in a span, or in the whole call when there is none. */
export function covers(rule: Rule, subject: Subject, reading: Reading, span: Span | undefined): boolean {
  const isInside = (part: { span: Span }) => span === undefined || overlaps(part.span, span);
  if (rule.command) {
    const invocations = reading.invocations.filter(isInside);
    const patterns = listOf(rule.command);
    if (invocations.length === 0) return false;
    if (!invocations.every((invocation) => patterns.some((pattern) => isExactCommand(pattern, invocation))))
      return false;
    const spans = span ? [span] : [...invocations, ...reading.effects].map((part) => part.span);
    if (spans.some((part) => hidesBehindRedirection(rule, subject, part))) return false;
  }
  if (!rule.path && !rule.effect) return true;

  const inside = reading.effects.filter(isInside);
  const changes = inside.filter(({ type }) => type !== 'reads');
  const effects = changes.length > 0 ? changes : inside;
  const folders = foldersOf(subject);
  const isNamed = ({ type, path }: Effect) =>
    (!rule.effect || listOf(rule.effect).includes(type)) &&
    (!rule.path ||
      (path !== undefined && listOf(rule.path).some((glob) => isWithinGlob(glob, path, folders))));
  return effects.length > 0 && effects.every(isNamed);
}

function mayLift(rule: Rule, finding: Finding): boolean {
  if (isSelfProtection(finding)) return false;
  return rule.builtin ? anyFits(rule.builtin, [finding.rule_id]) : finding.decision !== 'BLOCK';
}

export interface Allowance {
  /** The built-in findings that still stand, and one ALLOW finding for each rule that had a say. */
  findings: Finding[];
  /** A rule speaks for the whole call, so no sensor is asked. */
  whole: boolean;
}

/** Lifts built-in findings, each only where an ALLOW rule covers the very part of the call that it is about. */
export function applyAllowingRules(rules: Rule[], subject: Subject, builtIn: Finding[]): Allowance {
  const { reading } = subject;
  const allowance = { findings: builtIn, whole: false };
  if (!reading || Math.max(reading.invocations.length, reading.effects.length, builtIn.length) > MOST_PARTS) {
    return allowance;
  }
  for (const rule of rules) {
    if (rule.decision !== 'ALLOW' || !isInScope(rule, subject)) continue;
    const lifted = allowance.findings.filter(
      (finding) => !finding.source && mayLift(rule, finding) && covers(rule, subject, reading, finding.span),
    );
    const isWhole =
      (!rule.builtin || (lifted.length > 0 && reading.invocations.length <= 1)) &&
      covers(rule, subject, reading, undefined);
    if (lifted.length === 0 && !isWhole) continue;
    allowance.whole ||= isWhole;
    allowance.findings = [
      ...allowance.findings.filter((finding) => !lifted.includes(finding)),
      findingOf(rule, 'tenant', subject, { span: lifted[0]?.span }),
    ];
  }
  return allowance;
}

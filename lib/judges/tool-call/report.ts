import { type RuleId, ruleById } from '@/lib/policy/catalogue';
import type { Effect, EffectType, GuardSettings, RuleMatch } from '@/lib/policy/reading';
import type { Finding, Span } from '@/lib/wire/finding';
import type { Places } from './places';

/** A rule that applies a thousand times tells no more than one that applies ten. */
const MAX_PER_RULE = 10;
const MAX_VALUE = 120;

/** A value cut to fit a sentence. The whole of it is in the proposal, under the finding's span. */
export function brief(value: string): string {
  const line = value
    .slice(0, 4 * MAX_VALUE)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > MAX_VALUE
    ? `${line
        .slice(0, MAX_VALUE)
        .toWellFormed()
        .replace(/\uE000\d*$/, '')}…`
    : line;
}

/** Gathers what the built-in rules find in one call. */
export class Report {
  readonly effects: Effect[] = [];
  readonly findings: Finding[] = [];
  readonly matches: RuleMatch[] = [];
  readonly #seen = new Map<RuleId, Set<string>>();

  constructor(private readonly preset: GuardSettings['preset']) {}

  flag(id: RuleId, clause: string, span: Span): void {
    const sentence = `${clause}.`;
    const rule = ruleById(id);
    if (rule.effect) this.effects.push({ type: rule.effect, span });
    const seen = this.#seen.get(id) ?? new Set();
    const key = `${span.pointer} ${span.start} ${sentence}`;
    if (seen.has(key) || seen.size >= MAX_PER_RULE) return;
    this.#seen.set(id, seen.add(key));
    this.matches.push({ rule_id: id, sentence, span });
    const decision = rule[this.preset];
    if (decision === 'ALLOW') return;
    this.findings.push({
      rule_id: id,
      category: rule.category,
      decision,
      sentence,
      advice: rule.advice,
      span,
    });
  }
}

/** One act under judgement: a command, or a field of a tool's input. */
export interface Site {
  places: Places;
  settings: GuardSettings;
  /** The host or container where the act takes place, if not the agent's machine. */
  remote: string | undefined;
  flag(id: RuleId, sentence: string): void;
  effect(type: EffectType, path?: string): void;
}

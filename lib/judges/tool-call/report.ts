import { type RuleId, ruleById } from '@/lib/policy/catalogue';
import type { Effect, EffectType, GuardSettings, RuleMatch } from '@/lib/policy/reading';
import type { Holes } from '@/lib/shell/holes';
import type { Command } from '@/lib/shell/types';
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

export interface Flag {
  id: RuleId;
  clause: string;
  span: Span;
}

/** One command, or all of a tool's call, with every rule that applies to it and all that it touches. */
export interface Act {
  shell?: { command: Command; holes: Holes };
  span: Span;
  flags: Flag[];
  touches: Effect[];
}

/** Gathers what the built-in rules find in one call. */
export class Report {
  readonly effects: Effect[] = [];
  readonly findings: Finding[] = [];
  readonly matches: RuleMatch[] = [];
  readonly acts: Act[] = [{ span: { pointer: '/tool', start: 0, end: 0 }, flags: [], touches: [] }];
  readonly #seen = new Map<RuleId, Set<string>>();

  constructor(private readonly preset: GuardSettings['preset']) {}

  /** What is reported from here on belongs to this command. */
  begin(command: Command, holes: Holes, span: Span): void {
    this.acts.push({ shell: { command, holes }, span, flags: [], touches: [] });
  }

  touch(type: EffectType, path: string | undefined, span: Span): void {
    const effect = path === undefined ? { type, span } : { type, path, span };
    this.effects.push(effect);
    this.acts.at(-1)?.touches.push(effect);
  }

  flag(id: RuleId, clause: string, span: Span): void {
    this.acts.at(-1)?.flags.push({ id, clause, span });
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

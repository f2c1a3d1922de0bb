import type { JsonObject } from '@/lib/core/json';
import type { Decision } from '@/lib/core/vocabulary';
import type { Survey } from '@/lib/wire/survey';
import type { EffectType } from '../reading';

/** A shell command, or a call of another tool. Examples run in `/home/dev/project` on the branch `feature`. */
export type Example = string | { tool: string; input: JsonObject; context?: { survey: Survey } };

export interface RuleText {
  category: string;
  /** The effect that every match has. Rules about files leave it to the act, which knows the path. */
  effect?: EffectType;
  balanced: Decision;
  strict: Decision;
  /** What the rule is about. A finding has a sentence of its own, with the real values. */
  sentence: string;
  advice: string;
  match: Example[];
  no_match: Example[];
  /** The LGH rules that it stands for. */
  lgh?: string[];
  /** The names by which a `.guardrail/` rule can refer to it. */
  evaluators?: string[];
}

export interface BuiltInRule extends RuleText {
  id: string;
}

export const ALLOWED = { balanced: 'ALLOW', strict: 'ALLOW' } as const;
export const VERIFIED_IF_STRICT = { balanced: 'ALLOW', strict: 'ALLOW_WITH_VERIFICATION' } as const;
export const HELD_IF_STRICT = { balanced: 'ALLOW', strict: 'HUMAN_APPROVAL' } as const;
export const HELD = { balanced: 'HUMAN_APPROVAL', strict: 'HUMAN_APPROVAL' } as const;
export const BLOCKED_IF_STRICT = { balanced: 'HUMAN_APPROVAL', strict: 'BLOCK' } as const;
export const BLOCKED = { balanced: 'BLOCK', strict: 'BLOCK' } as const;

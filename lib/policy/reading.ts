import type { Environment } from '@/lib/core/vocabulary';
import type { Finding, Span } from '@/lib/wire/finding';
import type { Spared } from '@/lib/wire/survey';

export const EFFECT_TYPES = [
  'reads',
  'writes',
  'overwrites',
  'deletes',
  'discards_work',
  'rewrites_history',
  'drops_data',
  'reads_secret',
  'sends_data',
  'runs_downloaded_code',
  'changes_remote',
  'changes_system',
  'installs',
  'publishes',
  'pays',
  'grants',
  'unreadable',
] as const;
export type EffectType = (typeof EFFECT_TYPES)[number];

export interface Effect {
  type: EffectType;
  /** Absolute, where the effect is on a file and its path could be resolved. */
  path?: string;
  span: Span;
}

/** One program that would run, with wrappers removed and quotes and known variables resolved. */
export interface Invocation {
  program: string;
  args: string[];
  /** The folder that it runs in, where that is known and on the agent's machine. */
  cwd?: string;
  span: Span;
}

/** LGH's classes of tool. */
export const TOOL_CLASSES = [
  'shell',
  'read',
  'write',
  'edit',
  'network',
  'git',
  'database',
  'mcp',
  'unknown',
] as const;
export type ToolClass = (typeof TOOL_CLASSES)[number];

/** The part of the effective policy that the built-in rules read. */
export interface GuardSettings {
  preset: 'balanced' | 'strict';
  protected_branches: string[];
  protected_paths: string[];
  production_branches: string[];
  delete_threshold: number;
  known_commands: string[];
}

/** A built-in rule that applies, whether or not the preset objects to it. */
export interface RuleMatch {
  rule_id: string;
  sentence: string;
  span: Span;
}

/** What a tool call would do, and what the built-in rules make of it. */
export interface Reading {
  tool_class: ToolClass;
  /** The absolute folder that paths were resolved against. */
  workspace: string;
  invocations: Invocation[];
  effects: Effect[];
  /** From built-in rules. */
  findings: Finding[];
  /** The findings' rules, and those that the preset allows. */
  matches: RuleMatch[];
  /** Set where the survey answers every hold among the findings. Policy says whether that lifts them. */
  spared?: Spared[];
  /** Every part is known to be everyday work, so no sensor is asked. */
  routine: boolean;
  /** A tool other than the shell that no rule knows: policy's default decides. */
  unknown_tool: boolean;
  environment: { name: Environment; confidence: number };
  /** The MCP server whose tool it is. */
  server?: string;
  summary: string;
}

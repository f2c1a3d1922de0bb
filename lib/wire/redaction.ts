// The fixed words of governed runs. Free of zod, so that clients can load them cheaply.

/** Mildest first. */
export const SIDE_EFFECT_LEVELS = ['read_only', 'idempotent_mutation', 'state_change'] as const;
export type SideEffectLevel = (typeof SIDE_EFFECT_LEVELS)[number];
export const levelRank = (level: SideEffectLevel): number => SIDE_EFFECT_LEVELS.indexOf(level);

export const DATA_CLASSES = [
  'public',
  'internal',
  'confidential',
  'restricted',
  'pii',
  'financial',
  'health',
  'child_minor',
  'secrets',
] as const;
export type DataClass = (typeof DATA_CLASSES)[number];

/** The classes that can be recognised in text. The others are known only when a run declares them. */
export const DETECTED_CLASSES = ['secrets', 'financial', 'pii'] as const;
export type DetectedClass = (typeof DETECTED_CLASSES)[number];

export const STAGES = [
  'before_prompt',
  'before_tool',
  'before_artifact',
  'before_external_call',
  'before_memory_write',
  'before_log',
] as const;
export type Stage = (typeof STAGES)[number];

/** Mildest first: each of the four replacements tells less about the value than the one before. */
export const HANDLINGS = [
  'allow',
  'summarize',
  'hash',
  'tokenize',
  'mask',
  'require_approval',
  'block',
] as const;
export type Handling = (typeof HANDLINGS)[number];

export const INPUT_SOURCES = [
  'issue',
  'pull_request',
  'comment',
  'document',
  'web_page',
  'email',
  'mcp_tool_output',
  'user_upload',
  'external_agent_result',
  'repo_file',
  'manual',
] as const;
export type InputSource = (typeof INPUT_SOURCES)[number];

export const RUNTIMES = [
  'openai_agents',
  'langgraph',
  'mcp_server',
  'a2a_agent',
  'goose',
  'claude_code',
  'claude_agent_sdk',
  'custom',
] as const;
export type Runtime = (typeof RUNTIMES)[number];

/** How many values of each label were found, such as `{ email: 2 }`. */
export type Counts = Record<string, number>;

export function sumCounts(all: Iterable<Counts>): Counts {
  const total = new Map<string, number>();
  for (const counts of all)
    for (const [label, count] of Object.entries(counts)) total.set(label, (total.get(label) ?? 0) + count);
  return Object.fromEntries(total);
}

import { strictestDecision } from '@/lib/core/vocabulary';
import { readToolCall } from '@/lib/judges/tool-call/read';
import type { Example } from '@/lib/policy/catalogue';
import type { GuardSettings } from '@/lib/policy/reading';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';

const SETTINGS: GuardSettings = {
  preset: 'balanced',
  protected_branches: ['main'],
  protected_paths: [],
  production_branches: ['production'],
  delete_threshold: 50,
  known_commands: [],
};

export function callOf(example: Example, more: Partial<ToolCall> = {}): ToolCall {
  const use = typeof example === 'string' ? { tool: 'Bash', input: { command: example } } : example;
  return {
    kind: 'tool_call',
    cwd: '/home/dev/project',
    context: { repo: { branch: 'feature' } },
    ...use,
    ...more,
  };
}

export function read(example: Example, settings: Partial<GuardSettings> = {}, more: Partial<ToolCall> = {}) {
  const reading = readToolCall(callOf(example, more), { ...SETTINGS, ...settings });
  return {
    ...reading,
    rules: reading.findings.map(({ rule_id }) => rule_id),
    decision: strictestDecision(reading.findings.map(({ decision }) => decision)),
  };
}

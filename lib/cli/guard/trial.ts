import type { JsonObject } from '@/lib/core/json';
import { readPolicyText } from '@/lib/engine/policy-files/tenant';
import { DEFAULT_POLICY, type Policy, PRESETS } from '@/lib/policy/document';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { oneOf } from '../args';
import { readInput } from '../files';
import { homeFolder } from '../folders';
import { guardPaths } from '../hook/proposal';
import { findRepository } from '../repository';

export const policyFlags = { preset: { type: 'string' }, policy: { type: 'string' } } as const;

async function policyIn(file: string): Promise<Policy> {
  const { policy, errors } = readPolicyText(await readInput(file));
  if (errors) throw new Error(errors.map(({ line, message }) => `${file}:${line}: ${message}`).join('\n'));
  return policy;
}

/** The policy to judge with offline: the default one or a file's, always with the built-in sensor. */
export async function trialPolicy(flags: { preset?: string; policy?: string }): Promise<Policy> {
  const policy = flags.policy === undefined ? DEFAULT_POLICY : await policyIn(flags.policy);
  const preset = oneOf('--preset', flags.preset?.toLowerCase() ?? policy.preset, PRESETS);
  return { ...policy, preset, sensor: { ...policy.sensor, provider: 'builtin' } };
}

/** A shell command as an agent in `cwd` on this machine would propose it. */
export function shellCall(command: string, cwd: string, localPolicy?: object): ToolCall {
  const local_policy = localPolicy as JsonObject | undefined;
  const context = {
    home: homeFolder(),
    repo: findRepository(cwd),
    guard_paths: guardPaths(process.env),
    local_policy,
  };
  return { kind: 'tool_call', tool: 'Bash', input: { command }, cwd, context };
}

import type { GuardSettings, Reading } from '@/lib/policy/reading';
import { listed } from '@/lib/shell/options';
import { globMatches } from '@/lib/shell/paths';
import type { Command } from '@/lib/shell/types';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';

const PRODUCTION = /(?:^|[-_.=/@:])(?:prod|production|live)(?:$|[-_.:/\d])/i;

/** Where the session works, as its machine reports. `main` is never taken for production. */
export function sessionEnvironment({ context }: ToolCall, settings: GuardSettings): Reading['environment'] {
  const branch = context?.repo?.branch ?? '';
  if (
    !listed('main master', branch) &&
    settings.production_branches.some((name) => globMatches(name, branch))
  ) {
    return { name: 'production', confidence: 0.9 };
  }
  if (context?.environment && context.environment !== 'unknown')
    return { name: context.environment, confidence: 0.85 };
  return context?.repo ? { name: 'development', confidence: 0.6 } : { name: 'unknown', confidence: 0.3 };
}

/** A flag, host name or variable that points at production. Prose and statements do not count. */
export function namesProduction({ args, env, remote }: Command, show: (text: string) => string): boolean {
  const settings = [...env]
    .filter(([name]) => /ENV|URL|HOST|PROFILE|STAGE|CONTEXT/.test(name))
    .map(([, value]) => value);
  return [...args, ...settings, remote ?? ''].some((text) => {
    if (!/prod|live|\uE000/i.test(text)) return false;
    const word = show(text.slice(0, 300)).replace(/^\$\{?/, '');
    return PRODUCTION.test(word) && !/\s|(?:non|pre)-?prod/i.test(word);
  });
}

import type { Environment } from '@/lib/core/vocabulary';
import type { GuardSettings, Reading } from '@/lib/policy/reading';
import { listed } from '@/lib/shell/options';
import { globMatches } from '@/lib/shell/paths';
import type { Command } from '@/lib/shell/types';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { type Field, nameWords, serverOf } from './input';
import type { Inspection } from './inspection';
import { hostOf } from './web';

const PRODUCTION = /(?:^|[-_.=/@:])(?:prod|prd|production|live)(?:$|[-_.:/\d])/i;
const NOT_YET = /(?:non|pre)[-_]?prod/i;
const STAGING = /(?:^|[-_.=/@:])(?:staging|stage|stg|uat|pre[-_]?prod)(?:$|[-_.:/\d])/i;
/** The words of a flag, variable or field whose value says where a call leads. */
const PLACE = `env environment stage context kubeconfig namespace cluster profile account subscription project app application
  host hostname server target stack workspace site slot org tenant database db dbname instance group inventory remote`;
/** With these, `--prod` picks a way to build. */
const BUILDS = 'build install i ci add prune compile bundle audit list ls export generate assets:precompile';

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

/** One part of a call that leads to production makes the whole call so, whatever else it or its session says. */
export function leadsTo(inspection: Inspection, name: Environment | undefined): void {
  if (name && inspection.environment.name !== 'production')
    inspection.environment = { name, confidence: 0.75 };
}

export const saysProduction = (word: string): boolean =>
  PRODUCTION.test(word) && !/\s/.test(word) && !NOT_YET.test(word);

function environmentOf(names: string[]): Environment | undefined {
  if (names.some(saysProduction)) return 'production';
  return names.some((name) => STAGING.test(name) && !/\s/.test(name)) ? 'staging' : undefined;
}

const isPlace = (key: string): boolean => nameWords(key.slice(0, 64)).some((word) => listed(PLACE, word));

/** `live.example.com` is as likely a stream, so a web address must say more. */
const hostsIn = (text: string): string[] =>
  /^[a-z][\w+]*:\/\//i.test(text) ? [text.startsWith('http') ? hostOf(text).replace('live', '') : text] : [];

/** Any word or variable that points at production. Prose and statements do not count. */
export function namesProduction({ args, env, remote }: Command, show: (text: string) => string): boolean {
  const settings = [...env].filter(
    ([name]) => /URL|URI|DSN/.test(name) || isPlace(name) || /ENV|HOST/.test(name),
  );
  return [...args, ...settings.map(([, value]) => value), remote ?? ''].some(
    (text) =>
      /pro?d|live|\uE000/i.test(text) && saysProduction(show(text.slice(0, 300)).replace(/^\$\{?/, '')),
  );
}

/** Where a command is pointed by a flag, variable or address made for that. A file named `prod.log` points nowhere. */
export function commandEnvironment({ args, env, remote }: Command): Environment | undefined {
  if (!remote && args.slice(0, 3).some((arg) => listed(BUILDS, arg.split(':', 1)[0]))) return undefined;
  const words = args.slice(0, 64).map((arg) => arg.slice(0, 300));
  const values = words.flatMap((word, i) => {
    const previous = words[i - 1] ?? '';
    const [, key = '', value = ''] = /^([\w.-]+)=(.*)/.exec(word) ?? [];
    if (/^--(?:prod|production|staging)$/.test(word) || /^-[nhea]$/.test(previous)) return word;
    if (previous.startsWith('--') && !previous.includes('=') && isPlace(previous)) return word;
    return isPlace(key) ? value : hostsIn(value || word);
  });
  const settings = [...env].flatMap(([name, value]) =>
    isPlace(name) || name.endsWith('HOST') ? value.slice(0, 300) : hostsIn(value.slice(0, 300)),
  );
  return environmentOf([...values, ...settings, remote ?? '']);
}

/** Where a tool is pointed by its arguments, or by its server's name. */
export const toolEnvironment = (call: ToolCall, fields: Field[]): Environment | undefined =>
  environmentOf([
    serverOf(call)?.replace('live', '') ?? '',
    ...fields
      .filter(({ text }) => text.length < 300)
      .flatMap(({ key, text }) =>
        isPlace(key) && !/file|path|dir|content/i.test(key) ? text : hostsIn(text),
      ),
  ]);

import type { Act } from '@/lib/judges/tool-call/report';
import { isSecretName } from '@/lib/masking/names';
import { Options } from '@/lib/shell/options';
import type { Env } from '../../folders';
import { variableIn } from '../variables';

/** The reader, a shell or a package manager gives these a value. */
const ALWAYS_SET =
  /^(?:HOME|USER|PWD|OLDPWD|TMPDIR|TEMP|TMP|IFS|REPLY|OPTARG|INIT_CWD|BASH\w*|XDG_\w+|npm_\w+|_|0)$/;

/**
 * The variables that a script mentions, as it would inherit them. Secrets and addresses stay unknown values,
 * so that no sentence can quote them.
 */
export function inherited(
  text: string,
  env: Env,
  exported: ReadonlyMap<string, string>,
): Map<string, string> {
  const values = new Map(exported);
  for (const [, name = '', fallback] of text.matchAll(/\$\{?([A-Za-z_]\w*)(:[-=])?/g)) {
    const value = env[name] ?? (fallback ? '' : undefined);
    const isPlain = value !== undefined && /^[\w./ -]*$/.test(value) && !isSecretName(name);
    if (isPlain && !values.has(name) && !ALWAYS_SET.test(name)) values.set(name, value);
  }
  return values;
}

function mayBeSet(name: string, script: string): boolean {
  const guard = `\\$\\{${name}:?\\?|-[nzde] +"?\\$\\{?${name}\\b|\\[ +"\\$\\{?${name}\\}?"`;
  if (/^\d$/.test(name)) return new RegExp(`${guard}|\\$#`).test(script);
  const assignment = `(?<![\\w$])${name}\\+?=|\\$\\{${name}:?=|\\b(?:read|for|getopts|mapfile|printf -v)\\b[^\\n;$]*\\b${name}\\b`;
  return ALWAYS_SET.test(name) || new RegExp(`${guard}|${assignment}`).test(script);
}

/** The variable that nothing sets, and without which a delete would reach another folder than was meant. */
export function unsetInDelete(
  { shell }: Act,
  script: string,
  isSet: (name: string) => boolean,
): string | undefined {
  if (!shell || /\bset +-\w*u|nounset|\beval\b|^#!.* -\w*u/m.test(script)) return undefined;
  const { command, holes } = shell;
  const options = new Options(command.args);
  const paths = options.operands.map((word) => (/^[/\uE000]/.test(word) ? word : `${command.cwd}/${word}`));
  const isWide = (path: string) => options.has('-r -R --recursive') || path.includes('*');
  return paths
    .filter((path) => isWide(path) && /\uE001\/|\/\uE000\d+\uE001\*?$|^\uE000\d+\uE001\*/.test(path))
    .flatMap((path) => holes.within(path))
    .flatMap(({ label, guesses }) => (guesses ? [] : (variableIn(label) ?? [])))
    .find((name) => !isSet(name) && !mayBeSet(name, script));
}

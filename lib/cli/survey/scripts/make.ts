import { join, resolve } from 'node:path';
import { listed, Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { statOf } from '../../checkpoints/disk';
import type { Env } from '../../folders';
import type { Open, Piece } from './piece';

const MOST_TARGETS = 200;
const LONGEST_EXPANSION = 20_000;
/** A command substitution, which the shell reader takes for a value that it cannot know. */
const UNKNOWN = '$(make-value)';
const ASSIGNMENT = /^(?:(?:export|override)\s+)*([\w.-]+)\s*(\?=|\+=|!=|:{0,3}=)\s*(.*)/s;

interface Rule {
  needs: string[];
  recipe: { path: string; line: number; text: string }[];
}

/** A makefile as far as text can tell. Both arms of a conditional count, and most functions stay unknown. */
class Makefile {
  readonly rules = new Map<string, Rule>();
  readonly #variables: Map<string, string>;
  #isWhole = true;
  #work = 100_000;

  constructor(
    private readonly folder: string,
    private readonly given: Map<string, string>,
    private readonly env: Env,
    private readonly open: Open,
  ) {
    this.#variables = new Map(
      Object.entries({ RM: 'rm -f', MAKE: 'make', CC: 'cc', CXX: 'c++', AR: 'ar', CURDIR: folder }),
    );
  }

  get defaultGoal(): string {
    return this.#variables.get('.DEFAULT_GOAL')?.trim() ?? '';
  }

  read(path: string, depth = 0): void {
    const source = depth < 3 ? this.open(path) : undefined;
    if (source === undefined) this.#isWhole &&= !statOf(path) && /\.env/.test(path);
    let current: Rule[] = [];
    let [next, inDefine, conditionals] = [1, false, 0];
    for (const row of source?.split(/(?<!\\)\n/) ?? []) {
      const line = next;
      next += row.split('\n').length;
      if (inDefine) inDefine = !/^\s*endef/.test(row);
      else if (row.startsWith('\t') && current.length > 0)
        for (const { recipe } of current) recipe.push({ path, line, text: row });
      else {
        const text = row
          .replace(/\\\n\s*/g, ' ')
          .replace(/#.*/s, '')
          .trim();
        const [word = '', ...rest] = text.split(/\s+/);
        const assignment = ASSIGNMENT.exec(text);
        if (assignment) this.#assign(assignment, conditionals > 0, /\.env/.test(path));
        else if (listed('ifeq ifneq ifdef ifndef endif', word)) conditionals += word === 'endif' ? -1 : 1;
        else if (word === 'define') {
          inDefine = true;
          this.#variables.set(rest[0] ?? '', '$(value)');
        } else if (listed('include -include sinclude', word))
          for (const name of rest) this.read(resolve(this.folder, this.expand(name)), depth + 1);
        else if (text.includes(':')) current = this.#define(text, path, line);
      }
    }
  }

  #assign([, name = '', operator, value = '']: string[], isConditional: boolean, isSetting: boolean): void {
    const before = this.#variables.get(name);
    if (operator === '?=' && (before !== undefined || this.env[name] !== undefined)) return;
    if (isSetting) this.#variables.set(name, `$\${${name}}`);
    else if (operator === '!=' || (isConditional && before !== undefined))
      this.#variables.set(name, '$(value)');
    else this.#variables.set(name, operator === '+=' ? `${before ?? ''} ${value}` : value);
  }

  #define(text: string, path: string, line: number): Rule[] {
    const [, targets = '', needs = '', inline] = /^([^:]*)::?([^;]*)(?:;(.*))?$/s.exec(text) ?? [];
    const assignment = ASSIGNMENT.exec(needs.trim());
    if (assignment) {
      this.#assign(assignment, true, false);
      return [];
    }
    return this.expand(targets)
      .split(/\s+/)
      .filter(Boolean)
      .map((target) => {
        const rule = this.rules.get(target) ?? { needs: [], recipe: [] };
        rule.needs.push(...this.expand(needs).split(/\s+/).filter(Boolean));
        if (inline) rule.recipe.push({ path, line, text: inline });
        this.rules.set(target, rule);
        return rule;
      });
  }

  /** The text as the shell would get it. A variable that make does not have is left for the shell to look up. */
  expand(text: string, target = '', depth = 0): string {
    let result = '';
    for (let at = 0; at < text.length; at++) {
      if (--this.#work < 0 || result.length > LONGEST_EXPANSION || depth > 10) return UNKNOWN;
      const dollar = text.indexOf('$', at);
      result += text.slice(at, dollar < 0 ? undefined : dollar);
      if (dollar < 0) break;
      at = dollar + 1;
      const opener = text[at] ?? '';
      if (opener === '(' || opener === '{') {
        const start = at + 1;
        for (let level = 1; level > 0 && ++at < text.length; )
          level += text[at] === opener ? 1 : text[at] === (opener === '(' ? ')' : '}') ? -1 : 0;
        result += this.#valueOf(text.slice(start, at), target, depth + 1);
      } else
        result +=
          opener === '$' ? '$' : opener === '@' ? target : /\w/.test(opener) ? `\${${opener}}` : UNKNOWN;
    }
    return result;
  }

  #valueOf(reference: string, target: string, depth: number): string {
    if (reference.startsWith('shell ')) return `$(${this.expand(reference.slice(6), target, depth)})`;
    const value = this.given.get(reference) ?? this.#variables.get(reference);
    if (value !== undefined) return this.expand(value, target, depth);
    return /^[A-Z_]\w*$|^[a-z]\w*$/.test(reference) && reference !== 'value' && this.#isWhole
      ? `\${${reference}}`
      : UNKNOWN;
  }
}

/** The recipes of the targets that `make` is asked for, and of those that they need. */
export function makeRecipes({ program, args, cwd }: Command, open: Open, env: Env): Piece[] {
  if (!listed('make gmake', program)) return [];
  const options = new Options(args, '-C --directory -f --file -I -o -W');
  if (options.has('-n --just-print --dry-run -q --version --help')) return [];
  const folder = resolve(cwd, ...options.values('-C --directory'));
  const usual = ['GNUmakefile', 'makefile', 'Makefile'].find((name) => statOf(join(folder, name)));
  const file = options.value('-f --file') ?? usual;
  if (!file) return [];
  const settings = options.operands.flatMap((word) => {
    const [, name, , value = ''] = ASSIGNMENT.exec(word) ?? [];
    return name ? [[name, value] as const] : [];
  });
  const makefile = new Makefile(folder, new Map(settings), env, open);
  makefile.read(resolve(folder, file));

  const goals = options.operands.filter((word) => !/=|^\d+$/.test(word));
  const first = [...makefile.rules.keys()].find((target) => !/^\.|%/.test(target));
  const fallback = makefile.rules.has(makefile.defaultGoal) ? makefile.defaultGoal : first;
  return (goals.length > 0 ? goals : fallback ? [fallback] : []).flatMap((name) => {
    const targets = new Set([name]);
    for (const target of targets)
      for (const need of makefile.rules.get(target)?.needs ?? [])
        if (targets.size < MOST_TARGETS && makefile.rules.has(need)) targets.add(need);
    return [...targets].reverse().flatMap((target) =>
      (makefile.rules.get(target)?.recipe ?? []).map(({ path, line, text }) => ({
        path,
        line,
        text: makefile.expand(text, target).replace(/^[\s@+-]+/, ''),
        program: 'sh',
        args: [],
        cwd: folder,
        name: goals.length > 0 ? name : 'all',
      })),
    );
  });
}

import { dirname, resolve } from 'node:path';
import { isRecord } from '@/lib/core/json';
import { Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { lineAt, MOST_TASKS, nearest, type Open, type Piece } from './piece';

const UNKNOWN = '$(task-value)';

const quoted = (text: string | undefined) => /^(["'])(.*)\1$/.exec(text?.trim() ?? '')?.[2];

const settingsIn = (words: string[]) =>
  words.filter((word) => /^\w+=/.test(word)).map((word) => word.split(/=(.*)/s, 2) as [string, string]);

interface Recipe {
  parameters: string[];
  needs: string[];
  lines: { line: number; text: string }[];
}

/** The recipe that `just` is asked for, and those that it needs. */
export function justRecipes({ program, args, cwd }: Command, open: Open): Piece[] {
  if (program !== 'just') return [];
  const options = new Options(args, '-f --justfile -d --working-directory', true);
  const named = options.value('-f --justfile');
  const path = named ? resolve(cwd, named) : nearest(cwd, ['justfile', 'Justfile', '.justfile']);
  if (!path || options.has('-n --dry-run -l --list -s --show --summary')) return [];

  const recipes = new Map<string, Recipe>();
  const values = new Map<string, string>();
  let current: Recipe | undefined;
  for (const [index, row] of (open(path) ?? '').split('\n').entries()) {
    const [, variable, value] = /^(?:export |alias )?([\w-]+)\s*:=(.*)/.exec(row) ?? [];
    const [, name, parameters = '', needs = ''] =
      /^@?([\w-]+)((?:[^:"']|"[^"]*"|'[^']*')*):(?!=)([^#]*)/.exec(row) ?? [];
    if (/^\s/.test(row)) current?.lines.push({ line: index + 1, text: row.trim() });
    else if (variable) {
      const aliased = row.startsWith('alias') && { parameters: [], needs: [value?.trim() ?? ''], lines: [] };
      if (aliased) recipes.set(variable, aliased);
      else values.set(variable, quoted(value) ?? UNKNOWN);
    } else if (name) {
      current = {
        parameters: parameters.match(/\S+/g) ?? [],
        needs: needs.match(/[\w-]+/g) ?? [],
        lines: [],
      };
      recipes.set(name, current);
    }
  }
  for (const [name, value] of settingsIn(options.operands)) values.set(name, value);
  const [name = [...recipes.keys()][0] ?? '', ...rest] = options.operands.filter(
    (word) => !/^\w+=/.test(word),
  );
  const given = rest.splice(0, recipes.get(name)?.parameters.length);
  const wanted = new Set([name, ...rest]);
  for (const each of wanted) for (const need of recipes.get(each)?.needs ?? []) wanted.add(need);

  return [...wanted].slice(0, MOST_TASKS).flatMap((each) => {
    const { parameters = [], lines = [] } = recipes.get(each) ?? {};
    const own = new Map(
      parameters.map((parameter, i) => {
        const [key = '', fallback] = parameter.replace(/^[+*$]+/, '').split('=');
        return [key, (each === name ? given[i] : undefined) ?? quoted(fallback)];
      }),
    );
    const fill = (text: string) =>
      text.replace(/\{\{\s*(.*?)\s*\}\}/g, (_, key) => own.get(key) ?? values.get(key) ?? UNKNOWN);
    const [first] = lines;
    if (!first) return [];
    const language = /^#!.*(python|node)/.exec(first.text)?.[1] ?? 'sh';
    const text = lines.map((line) => fill(line.text).replace(/^[@-]+(?=[\w.$])/, '')).join('\n');
    return [{ path, line: first.line, text, program: language, args: [], cwd: dirname(path), name }];
  });
}

const listOf = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : value === undefined ? [] : [value];
const recordOf = (value: unknown) => (isRecord(value) ? value : {});

/** The commands of the tasks that `task` is asked for, and of those that they need or call. */
export async function taskfileCommands({ program, args, cwd }: Command, open: Open): Promise<Piece[]> {
  if (program !== 'task') return [];
  const options = new Options(args, '-t --taskfile -d --dir');
  const start = resolve(cwd, options.value('-d --dir') ?? '.');
  const named = options.value('-t --taskfile');
  const path = named
    ? resolve(start, named)
    : nearest(start, ['Taskfile.yml', 'Taskfile.yaml', 'taskfile.yml', 'taskfile.yaml']);
  if (!path || options.has('-n --dry -l --list -a --list-all --summary')) return [];
  const source = open(path) ?? '';
  const document = recordOf((await import('../yaml')).parseYaml(source));
  const operands = options.operands.slice(0, options.dashesAt);
  const goals = operands.filter((word) => !word.includes('='));
  const wanted = new Set(goals.length > 0 ? goals : ['default']);
  const [name = ''] = wanted;

  const pieces: Piece[] = [];
  for (const each of wanted) {
    const task = recordOf(document.tasks)[each];
    const { cmds, cmd, deps, vars, dir } = isRecord(task)
      ? task
      : ({ cmds: task } as Record<string, unknown>);
    const values = {
      ...recordOf(document.vars),
      ...Object.fromEntries(settingsIn(operands)),
      ...recordOf(vars),
    };
    const variable = (key: string) => {
      const value = values[key];
      if (value === undefined && !/_DIR$|^(?:CLI_|TASK|ITEM)/.test(key)) return `\${${key}}`;
      return typeof value === 'string' && !value.includes('{{') ? value : UNKNOWN;
    };
    const fill = (text: string) =>
      text.replace(/\{\{\s*(.*?)\s*\}\}/g, (_, key) =>
        /^\.\w+$/.test(key) ? variable(key.slice(1)) : UNKNOWN,
      );
    const steps = listOf(cmds ?? cmd);
    const calls = [
      ...listOf(deps).map((need) => recordOf(need).task ?? need),
      ...steps.map((step) => recordOf(step).task),
    ];
    for (const call of calls) if (typeof call === 'string' && wanted.size < MOST_TASKS) wanted.add(call);
    for (const step of steps) {
      const text = isRecord(step) ? (step.cmd ?? step.defer) : step;
      if (typeof text !== 'string') continue;
      const line = lineAt(source, source.indexOf(text.split('\n', 1)[0] ?? ''));
      const folder = resolve(dirname(path), typeof dir === 'string' ? dir : '.');
      pieces.push({ path, line, text: fill(text), program: 'sh', args: [], cwd: folder, name });
    }
  }
  return pieces;
}

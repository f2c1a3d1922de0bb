import { basename, dirname } from 'node:path';
import { isRecord, valueAt } from '@/lib/core/json';
import { listed, Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { lineAt, MOST_TASKS, nearest, type Open, type Piece } from './piece';

/** Programs whose tasks are a table in a manifest: the verbs that run one, and where the table may be. */
const RUNNERS = new Map<string, { verbs: string; tables: Record<string, string> }>([
  ['composer', { verbs: 'run run-script', tables: { 'composer.json': '/scripts' } }],
  ['deno', { verbs: 'task', tables: { 'deno.json': '/tasks' } }],
  ['poe', { verbs: '', tables: { 'pyproject.toml': '/tool/poe/tasks' } }],
  ['pdm', { verbs: 'run', tables: { 'pyproject.toml': '/tool/pdm/scripts' } }],
  ['pipenv', { verbs: 'run', tables: { Pipfile: '/scripts' } }],
  ['mise', { verbs: 'run r', tables: { 'mise.toml': '/tasks', '.mise.toml': '/tasks' } }],
  ['pixi', { verbs: 'run', tables: { 'pixi.toml': '/tasks', 'pyproject.toml': '/tool/pixi/tasks' } }],
]);
const STEPS = 'cmd shell command run sequence composite depends depends-on dependencies deps ref';

/** A task's lines of shell, and the names of other tasks among them. */
function stepsOf(task: unknown): string[] {
  if (typeof task === 'string') return [task];
  if (Array.isArray(task)) return task.flatMap(stepsOf);
  return Object.entries(isRecord(task) ? task : {}).flatMap(([key, value]) =>
    listed(STEPS, key) ? stepsOf(value) : [],
  );
}

/** The lines of the task that is asked for, and of those that it needs or calls. */
export async function manifestTasks({ program, args, cwd }: Command, open: Open): Promise<Piece[]> {
  const runner = RUNNERS.get(program);
  const path = runner && nearest(cwd, Object.keys(runner.tables));
  const [first = '', second] = new Options(args).operands;
  const name = listed(runner?.verbs ?? '', first) ? second : first;
  if (!path || !name) return [];
  const source = open(path) ?? '';
  const document: unknown = path.endsWith('.json')
    ? JSON.parse(source)
    : (await import('smol-toml')).parse(source);
  const tasks = valueAt(document, runner.tables[basename(path)] ?? '');
  if (!isRecord(tasks)) return [];

  const wanted = new Set([name]);
  const pieces: Piece[] = [];
  for (const each of wanted)
    for (const step of stepsOf(tasks[each])) {
      const text = step.replace(/^@/, '');
      const line = lineAt(source, source.indexOf(step.split(/["\\\n]/, 1)[0] ?? ''));
      if (Object.hasOwn(tasks, text) && wanted.size < MOST_TASKS) wanted.add(text);
      else
        pieces.push({ path, line, text, program: 'sh', args: [], cwd: dirname(path), name, isOneLine: true });
    }
  return pieces;
}

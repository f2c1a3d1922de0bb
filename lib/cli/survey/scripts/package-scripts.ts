import { basename, join, resolve } from 'node:path';
import { isRecord } from '@/lib/core/json';
import { hasHole } from '@/lib/shell/holes';
import { listed, Options, quote } from '@/lib/shell/options';
import { globMatches } from '@/lib/shell/paths';
import type { Command } from '@/lib/shell/types';
import { childrenOf, statOf } from '../../checkpoints/disk';
import { ancestry } from '../../repository';
import { textOf } from '../machine';
import { lineAt, type Open, type Piece } from './piece';

const VALUED = '--filter -F -C --cwd --dir --prefix -w --workspace';
const OWN_VERBS =
  'add remove rm uninstall update up upgrade link ls list view info outdated audit why init create config cache exec dlx x help';

function manifestIn(text: string | undefined): Record<string, unknown> {
  try {
    const manifest: unknown = JSON.parse(text ?? '{}');
    return isRecord(manifest) ? manifest : {};
  } catch {
    return {};
  }
}

/** The packages of a monorepo that have one of these names or folders; with none, all of them. */
function members(root: string, wanted: string[]): string[] {
  const folders = ['packages', 'apps', 'services', 'libs'].flatMap(
    (group) => childrenOf(join(root, group)) ?? [],
  );
  const all = new Set([...wanted.map((path) => resolve(root, path)), ...folders.slice(0, 200)]);
  return [...all].filter((folder) => {
    const { name } = manifestIn(textOf(join(folder, 'package.json')));
    const fits = (pattern: string) =>
      folder === resolve(root, pattern) || basename(folder) === pattern || globMatches(pattern, String(name));
    return statOf(join(folder, 'package.json')) && (wanted.length === 0 || wanted.some(fits));
  });
}

/** The scripts that a command asks for, as patterns, and what it passes to them. */
function asked(
  { program, args }: Command,
  { operands, positions }: Options,
): { names: string[]; rest: string[] } {
  if (listed('run-s run-p npm-run-all', program)) return { names: operands, rest: [] };
  if (program === 'concurrently')
    return { names: args.flatMap((arg) => /^(?:npm|pnpm|yarn):(\S+)/.exec(arg)?.[1] ?? []), rest: [] };
  if (listed('turbo lerna', program)) return { names: operands.filter((word) => word !== 'run'), rest: [] };
  const start = operands[0] === 'workspace' ? 2 : 0;
  const at = start + (listed('run run-script', operands[start]) ? 1 : 0);
  const name = operands[at] ?? (program === 'yarn' ? 'install' : '');
  const isVerb = at === start;
  if (isVerb && listed('install i ci', name))
    return { names: operands.length > at + 1 ? [] : ['install', 'prepare'], rest: [] };
  if (isVerb && (listed(OWN_VERBS, name) || (program === 'bun' && listed('test build', name))))
    return { names: [], rest: [] };
  const rest =
    program === 'npm'
      ? operands.slice(at + 1)
      : args.slice((positions[at] ?? 0) + 1).filter((arg) => arg !== '--');
  return { names: [isVerb && name === 't' ? 'test' : name], rest };
}

/** The package scripts that a command runs, each with its `pre` and `post`. */
export function packageScripts(command: Command, open: Open): Piece[] {
  const { program, args, cwd } = command;
  if (program === 'node' && args[0] === '--run')
    return packageScripts(
      { ...command, program: 'npm', args: ['run', '--ignore-scripts', ...args.slice(1)] },
      open,
    );
  if (!listed('npm pnpm yarn bun run-s run-p npm-run-all concurrently turbo lerna', program)) return [];
  const options = new Options(args, program === 'pnpm' ? VALUED.replace(' -w', '') : VALUED);
  const { names, rest } = asked(command, options);
  const start = resolve(cwd, options.value('-C --cwd --dir --prefix') ?? '.');
  const root = ancestry(start).find((folder) => statOf(join(folder, 'package.json')));
  if (!root || names.length === 0) return [];
  const skips = options.has('--ignore-scripts');
  const wanted = [
    ...options.values('--filter -F -w --workspace'),
    ...(options.operands[0] === 'workspace' ? options.operands.slice(1, 2) : []),
  ];
  const isWide =
    wanted.length > 0 ||
    listed('turbo lerna', program) ||
    options.has('--workspaces --recursive') ||
    (program === 'pnpm' && args[0] === '-r');

  return (isWide ? members(root, wanted) : [root]).flatMap((folder) => {
    const path = join(folder, 'package.json');
    const text = open(path) ?? '';
    const { scripts } = manifestIn(text);
    if (!isRecord(scripts)) return [];
    const chosen = names.flatMap((name) =>
      name.includes('*') ? Object.keys(scripts).filter((key) => globMatches(name, key)) : name,
    );
    return chosen.flatMap((name) =>
      (skips ? [name] : [`pre${name}`, name, `post${name}`]).flatMap((key): Piece[] => {
        const script = scripts[key];
        if (typeof script !== 'string' || (skips && listed('install prepare', key))) return [];
        const passed = key === name ? rest.filter((arg) => !hasHole(arg)).map(quote) : [];
        const line = lineAt(text, text.indexOf(JSON.stringify(key), text.indexOf('"scripts"')));
        return [
          {
            path,
            line,
            text: [script, ...passed].join(' '),
            program: 'sh',
            args: [],
            cwd: folder,
            name,
            isOneLine: true,
          },
        ];
      }),
    );
  });
}

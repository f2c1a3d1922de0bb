import { basename, dirname, join, resolve } from 'node:path';
import { SQL_CLIENTS } from '@/lib/judges/tool-call/commands/databases';
import { GLOBAL_VALUED } from '@/lib/judges/tool-call/commands/git';
import type { Places } from '@/lib/judges/tool-call/places';
import type { Act } from '@/lib/judges/tool-call/report';
import { hasHole } from '@/lib/shell/holes';
import { listed, Options } from '@/lib/shell/options';
import { globMatches, isGlob } from '@/lib/shell/paths';
import type { Command } from '@/lib/shell/types';
import { SHELLS } from '@/lib/shell/unwrap';
import { childrenOf, realPath, statOf } from '../../checkpoints/disk';
import { isRebuilt } from '../../checkpoints/workspace';
import { isInside } from '../../folders';
import { type Machine, textOf } from '../machine';
import type { Open, Piece } from './piece';

type Shell = NonNullable<Act['shell']> & { places: Places };

const PYTHON = /^(?:python|pypy|py)[\d.]*$/;
const NODE = 'node nodejs tsx ts-node bun deno zx vite-node';
const TEST_RUNNERS = 'pytest py.test unittest jest vitest mocha ava';
const TEST_FILE =
  /(?:[._-](?:test|spec)\.[cm]?[jt]sx?|\/(?:test_\w*|\w*_test|conftest)\.py|\/(?:tests?|__tests__)\/.*\.(?:py|[cm]?[jt]s)|[./]setup\w*\.[cm]?[jt]s)$/i;
const MAY_EMPTY_TABLES =
  /drop|truncate|delete_?many|delete from|force: ?true|flush(?:all|db)|\.all\(\)\.delete/i;
const MOST_ENTRIES = 3000;
const MOST_TESTS = 30;

const isFile = (path: string) => statOf(realPath(path))?.isFile() === true;

function languageOf(path: string, text: string): string | undefined {
  const shebang = /^#!.*/.exec(text)?.[0];
  if (shebang)
    return /python|\buv\b/.test(shebang)
      ? 'python'
      : /node|tsx|bun|deno|zx/.test(shebang)
        ? 'node'
        : (/ruby|perl|php/.exec(shebang)?.[0] ?? (/sh\b/.test(shebang) ? 'sh' : undefined));
  return path.endsWith('.py') ? 'python' : /\.[cm]?[jt]sx?$/.test(path) ? 'node' : 'sh';
}

/** A loop over a pattern runs each file that it names. */
function matching(pattern: string): string[] {
  if (!isGlob(basename(pattern)) || statOf(pattern)) return [pattern];
  return (childrenOf(dirname(pattern)) ?? []).filter((path) =>
    globMatches(basename(pattern), basename(path)),
  );
}

function whole(named: string, program: string | undefined, args: string[], cwd: string, open: Open): Piece[] {
  return matching(named).flatMap((path) => {
    const text = open(path);
    const language = text === undefined ? undefined : (program ?? languageOf(path, text));
    return text !== undefined && language
      ? { path, line: 1, text, program: language, args, cwd, name: basename(path) }
      : [];
  });
}

/** The files whose text stands in a word, by `<` or from `cat`. */
const readInto = ({ holes, places }: Shell, word: string): string[] =>
  holes
    .within(word)
    .flatMap(({ source }) =>
      source?.program === 'cat'
        ? new Options(source.args).operands.map((path) => places.resolve(path, source.cwd))
        : [],
    );

const fedTo = (shell: Shell) => readInto(shell, shell.command.stdin ?? '');

/** The files that SQL has its client read. */
export const includedBy = (sql: string): string[] =>
  [...sql.matchAll(/(?:^|[;\n])[ \t]*(?:\\ir?|\\include\w*|\\\.|source|\.read)[ \t]+([^\s;]+)/gi)].map(
    ([, path = '']) => path.replaceAll(/['"]/g, ''),
  );

function sqlFiles(shell: Shell): string[] {
  const { program, args, stdin = '', cwd } = shell.command;
  const isClient = listed(SQL_CLIENTS, program);
  if (!isClient && !args.includes('execute')) return [];
  const flags = program === 'sqlcmd' ? '-i' : /mysql|mariadb/.test(program) ? '' : '-f --file --queries-file';
  const scripts = program.startsWith('mongo') ? args.filter((arg) => arg.endsWith('.js')) : [];
  const named = [
    ...new Options(args, flags).values(flags),
    ...includedBy(`${args.join('\n')}\n${stdin}`),
    ...readInto(shell, args.join(' ')),
    ...scripts,
  ];
  return [...named.map((path) => shell.places.resolve(path, cwd)), ...fedTo(shell)];
}

/** The tests that a runner would pick up and that matter: the named ones, the agent's, and any that may empty a table. */
function testFiles({ args, cwd }: Command, machine: Machine, hasFarDatabase: boolean): string[] {
  const named = args
    .filter((arg) => !arg.startsWith('-'))
    .map((arg) => realPath(resolve(cwd, arg.split('::', 1)[0] ?? '')));
  const files = named.filter(
    (path) => /\.(?:py|[cm]?[jt]sx?)$/.test(path) && !/\.config\./.test(path) && isFile(path),
  );
  const setUp = files
    .filter((path) => path.endsWith('.py'))
    .flatMap((path) => [dirname(path), cwd].map((folder) => join(folder, 'conftest.py')));
  if (files.length > 0) return [...files, ...setUp];
  const given = named.filter((path) => statOf(path)?.isDirectory());
  const folders = given.length > 0 ? given : [realPath(cwd)];
  const found = [...machine.written].filter(
    (path) => TEST_FILE.test(path) && folders.some((folder) => isInside(folder, path)),
  );
  const waiting = hasFarDatabase ? [...folders] : [];
  for (const path of waiting) {
    if (waiting.length > MOST_ENTRIES || machine.isLate) break;
    if (TEST_FILE.test(path) && MAY_EMPTY_TABLES.test(textOf(path) ?? '')) found.push(path);
    else if (
      statOf(path)?.isDirectory() &&
      !basename(path).startsWith('.') &&
      !isRebuilt(machine.workspace, path)
    )
      waiting.push(...(childrenOf(path) ?? []));
  }
  return [...new Set(found)].slice(0, MOST_TESTS);
}

export const runsTests = ({ program, args }: Command): boolean =>
  listed(TEST_RUNNERS, program) ||
  (listed(NODE, program) && (args.includes('--test') || args[0] === 'test')) ||
  (listed('pnpm yarn', program) && listed(TEST_RUNNERS, args[0]));

export const testPieces = (
  command: Command,
  machine: Machine,
  hasFarDatabase: boolean,
  open: Open,
): Piece[] =>
  testFiles(command, machine, hasFarDatabase)
    .flatMap((path) => whole(path, path.endsWith('.py') ? 'python' : 'node', [], command.cwd, open))
    .map((piece) => ({ ...piece, inTests: true }));

const GIT_HOOKS = new Map([
  ['commit', 'pre-commit prepare-commit-msg commit-msg post-commit'],
  ['push', 'pre-push'],
  ['merge', 'pre-merge-commit post-merge'],
  ['pull', 'pre-merge-commit post-merge'],
  ['checkout', 'post-checkout'],
  ['switch', 'post-checkout'],
]);

/** The hooks that a git command would start, of those that the agent wrote. A project's own are its routine. */
export function gitHooks(command: Command, machine: Machine, open: Open): Piece[] {
  const [verb = ''] =
    command.program === 'git' ? new Options(command.args, GLOBAL_VALUED, true).operands : [];
  const names = GIT_HOOKS.get(verb);
  const hooks = names ? [...machine.written].filter((path) => listed(names, basename(path))) : [];
  return hooks.flatMap((path) => whole(path, undefined, [], machine.workspace.root, open));
}

/** The script files that a command runs. */
export function scriptFiles(shell: Shell, open: Open): Piece[] {
  const { program, args, name, cwd } = shell.command;
  const run = (language: string | undefined, [path, ...rest]: string[]) =>
    path === undefined || path === '-'
      ? fedTo(shell).flatMap((fed) => whole(fed, language, rest, cwd, open))
      : hasHole(path)
        ? []
        : whole(resolve(cwd, path), language, rest, cwd, open);

  if (listed(SHELLS, program) || program === 'eval') {
    const options = new Options(args, '-o -O --rcfile', true);
    const [first = ''] = options.operands;
    if (options.has('-n')) return [];
    // As in `eval "$(cat go.sh)"`, where the file's text is the whole script.
    if (/^\uE000\d+\uE001$/.test(first))
      return readInto(shell, first).flatMap((path) => whole(path, 'sh', [], cwd, open));
    return options.has('-c') || program === 'eval'
      ? []
      : run('sh', options.has('-s') ? ['-', ...options.operands] : options.operands);
  }
  if (listed('source .', program)) return /\.env/.test(args[0] ?? '') ? [] : run('sh', args);
  if (PYTHON.test(program)) {
    const options = new Options(args, '-c -m -W -X', true);
    const module = options.value('-m')?.replaceAll('.', '/');
    if (module) return [`${module}.py`, `${module}/__main__.py`].flatMap((path) => run('python', [path]));
    return options.has('-c') ? [] : run('python', options.operands);
  }
  if (listed(NODE, program) || listed('ruby perl php', program)) {
    const options = new Options(args, '-r --require --import --loader -e -p --eval --print --env-file', true);
    if (options.has('-e -p --eval --print -c --check -l')) return [];
    const [path, ...rest] = options.operands.filter(
      (word, i, all) => !listed('run watch', all[0]) || (i > 0 && !word.startsWith('-')),
    );
    if (!listed(NODE, program)) return run(program, options.operands);
    return run('node', path === undefined ? [] : [moduleAt(resolve(cwd, path)) ?? path, ...rest]);
  }
  if (listed('pnpm yarn', program) && listed(NODE, args[0])) return run('node', args.slice(1));
  if (name.text.includes('/') || program.endsWith('.py')) return run(undefined, [name.text, ...args]);
  return sqlFiles(shell).flatMap((path) => whole(path, 'sql', [], cwd, open));
}

const moduleAt = (path: string): string | undefined =>
  [
    path,
    path.replace(/\.([cm]?)js$/, '.$1ts'),
    ...['.js', '.ts', '.mjs', '.cjs', '/index.js', '/index.ts'].map((end) => path + end),
  ].find(isFile);

/** The project's own modules that a Python or JavaScript file imports. */
export function importsOf({ path, text, program, cwd }: Piece): string[] {
  const folder = dirname(path);
  if (program === 'node') {
    const named = [...text.matchAll(/(?:\bfrom|\bimport|\brequire)\s*\(?\s*["'](\.\.?\/[^"'\n]*)["']/g)];
    return named
      .flatMap(([, name = '']) => moduleAt(resolve(folder, name)) ?? [])
      .filter((file) => !file.endsWith('.json'));
  }
  if (program !== 'python') return [];
  return [...text.matchAll(/^[ \t]*(?:from\s+([\w.]+)\s+import\s+(\w+)?|import\s+([\w.]+))/gm)].flatMap(
    ([, from, member, plain]) => {
      const module = (from ?? plain ?? '').replace(/^\.+/, '').replaceAll('.', '/');
      const names = [`${module}.py`, join(module, `${member}.py`), join(module, '__init__.py')];
      return [folder, cwd].flatMap((root) => names.map((name) => join(root, name))).find(isFile) ?? [];
    },
  );
}

import { basename, dirname, join, resolve } from 'node:path';
import { listed } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { childrenOf, realPath, statOf } from '../../checkpoints/disk';
import { isRebuilt } from '../../checkpoints/workspace';
import { isInside } from '../../folders';
import { type Machine, textOf } from '../machine';
import { moduleAt } from './modules';
import { isFile, type Open, type Piece, wholeFiles } from './piece';
import { NODE } from './script-files';

const RUNNERS = 'pytest py.test unittest jest vitest mocha ava rspec phpunit pest';
const TEST_FILE =
  /(?:[._-](?:test|spec)\.[cm]?[jt]sx?|\/(?:test_\w*|\w*_test|conftest)\.py|\/(?:tests?|spec|__tests__)\/.*\.(?:py|rb|php|[cm]?[jt]s)|[./]setup\w*\.[cm]?[jt]s)$/i;
const MAY_EMPTY_TABLES =
  /drop|truncat|delete_?many|delete from|force: ?true|flush(?:all|db)|\.del(?:ete)?\(|(?:delete|destroy)_all|RefreshDatabase|DatabaseMigrations/i;
const SET_UP = /\b(?:global(?:Setup|Teardown)|setupFiles\w*)["']?\s?:\s*(\[[^\]]*\]|.*)/g;
const MOST_ENTRIES = 3000;
const MOST_TESTS = 30;

export const runsTests = ({ program, args }: Command): boolean =>
  listed(RUNNERS, program) ||
  (listed(NODE, program) && args.includes('--test')) ||
  (listed(`${NODE} playwright rails artisan`, program) && args[0] === 'test') ||
  (program === 'php' && args[0] === 'artisan' && args[1] === 'test') ||
  (listed('pnpm yarn', program) && listed(RUNNERS, args[0]));

/** What a JavaScript runner's settings have it run before any test. */
function setUpFiles(cwd: string): string[] {
  const settings = (childrenOf(cwd) ?? []).filter((path) =>
    /\/(?:(?:jest|vite|vitest|playwright)\.config\.\w+|package\.json)$/.test(path),
  );
  return settings
    .flatMap((path) => [...(textOf(path) ?? '').matchAll(SET_UP)])
    .flatMap(([, value = '']) => [...value.matchAll(/["'](?:<rootDir>\/)?([^"'\n,]+)["']/g)])
    .flatMap(([, path = '']) => moduleAt(resolve(cwd, path)) ?? []);
}

/** The tests that a runner would pick up and that matter: the named ones, the agent's, and any that may empty a table. */
function testFiles({ args, cwd }: Command, machine: Machine, hasFarDatabase: boolean): string[] {
  const named = args
    .filter((arg) => !arg.startsWith('-'))
    .map((arg) => realPath(resolve(cwd, arg.split('::', 1)[0] ?? '')));
  const files = named.filter(
    (path) => /\.(?:py|rb|php|[cm]?[jt]sx?)$/.test(path) && !/\.config\./.test(path) && isFile(path),
  );
  const setUp = [
    ...(hasFarDatabase ? setUpFiles(cwd) : []),
    ...files
      .filter((path) => path.endsWith('.py'))
      .flatMap((path) => [dirname(path), cwd].map((folder) => join(folder, 'conftest.py'))),
  ];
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
  return [...new Set([...setUp, ...found])].slice(0, MOST_TESTS);
}

export const testPieces = (
  command: Command,
  machine: Machine,
  hasFarDatabase: boolean,
  open: Open,
): Piece[] =>
  testFiles(command, machine, hasFarDatabase)
    .flatMap((path) => wholeFiles(path, undefined, [], command.cwd, open))
    .map((piece) => ({ ...piece, inTests: true }));

import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { oneOf, parseCommand } from '../args';
import { UsageError } from '../errors';
import type { Env } from '../folders';
import { counted } from '../plural';
import { oneLine, paint, print, printJson, printTable } from '../terminal';
import { withCommittedFiles } from './from-git';
import { findCheckpoint, readHistory } from './history';
import { prune } from './prune';
import type { Change, Checkpoint, Entry } from './records';
import { shownPath, summaryOf, timeOf, titleOf } from './show';
import { openStore, readContent } from './store';

const DIFF_MS = 2_000;
const TITLE_CHARACTERS = 70;

const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MB`;

function list(checkpoints: Checkpoint[]): void {
  const rows = checkpoints.map((one) => [
    one.id,
    timeOf(one),
    summaryOf(one) + (one.undone_at ? ' (undone)' : ''),
    titleOf(one).slice(0, TITLE_CHARACTERS),
  ]);
  if (rows.length === 0) print('No call has changed files here, or its checkpoint is gone.');
  else printTable([['ID', 'When', 'Files', 'Call'], ...rows]);
}

/** Undefined for what cannot be shown as text. */
function textOf(env: Env, entry: Entry | undefined): string | undefined {
  if (!entry || entry.kind === 'folder') return '';
  if (entry.kind === 'link') return `a link to ${entry.target}\n`;
  const content = entry.kind === 'file' ? readContent(env, `${entry.hash}`) : undefined;
  return content && isUtf8(content) && !content.includes(0) ? content.toString() : undefined;
}

function printChange(env: Env, root: string, { path, before, after }: Change): void {
  const name = oneLine(shownPath(root, path));
  if (before && after && 'mode' in before && 'mode' in after && before.mode !== after.mode)
    print(paint('bold', `${name}: mode ${before.mode?.toString(8)} became ${after.mode?.toString(8)}`));
  const [was, is] = [textOf(env, before), textOf(env, after)];
  if (was !== undefined && was === is && (before && after ? true : (before ?? after)?.kind === 'folder'))
    return;
  const names = [before ? `a/${name}` : '/dev/null', after ? `b/${name}` : '/dev/null'] as const;
  const options = { timeout: DIFF_MS, headerOptions: FILE_HEADERS_ONLY };
  const patch =
    was !== undefined &&
    is !== undefined &&
    createTwoFilesPatch(...names, was, is, undefined, undefined, options);
  if (!patch) print(paint('bold', `${name}: differs, and is binary, too large or not saved`));
  for (const line of patch ? patch.trimEnd().split('\n') : [])
    print(/^[+-]/.test(line) ? paint(line.startsWith('+') ? 'green' : 'red', line) : line);
}

async function diff(env: Env, checkpoint: Checkpoint | undefined): Promise<void> {
  if (!checkpoint) throw new Error('No call has changed files here, so there is nothing to show.');
  const store = openStore(env, checkpoint.root, Number.POSITIVE_INFINITY);
  const changes = await withCommittedFiles(env, store, checkpoint.changes);
  store.close();
  print(paint('bold', checkpoint.id), `  ${timeOf(checkpoint)}  ${oneLine(titleOf(checkpoint))}`);
  for (const change of changes) printChange(env, checkpoint.root, change);
}

export async function run(args: string[]): Promise<number> {
  const flags = { all: { type: 'boolean' }, json: { type: 'boolean' } } as const;
  const { values, positionals } = parseCommand(args, flags, ['[ACTION]', '[ID]']);
  const [word = 'list', id] = positionals;
  const action = oneOf('ACTION', word === 'show' ? 'diff' : word, ['list', 'diff', 'prune']);
  if (id !== undefined && action !== 'diff') throw new UsageError(`Unexpected argument "${id}".`);
  const { env } = process;
  if (action === 'prune') {
    const { dropped, freed, bytes } = prune(env, { all: values.all });
    print(`Removed ${counted(dropped, 'checkpoint')} and ${megabytes(freed)}. ${megabytes(bytes)} remain.`);
    return 0;
  }

  const { all, here } = await readHistory(process.cwd(), env);
  const newestFirst = (values.all ? all : here).toReversed();
  if (action === 'diff') await diff(env, id === undefined ? newestFirst[0] : findCheckpoint(all, id));
  else if (!values.json) list(newestFirst);
  else
    printJson(
      newestFirst.map(({ id, request_id, session, root, text, at, undoes, undone_at, changes }) => ({
        ...{ id, request_id, session, root, text, undoes, undone: undone_at !== undefined },
        at: new Date(at).toISOString(),
        paths: changes.map(({ path }) => shownPath(root, path)),
      })),
    );
  return 0;
}

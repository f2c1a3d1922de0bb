import type { InlineSource } from './inline-source';
import { listed } from './options';

const DELETES_TREE =
  'rmtree rm_rf rm_r remove_dir remove_entry remove_entry_secure remove_tree removeSync emptyDirSync rimraf';
const DELETES_FILE = 'unlink unlinkSync remove delete rm rmSync rm_f';
const READS = 'open readFile readFileSync read_text read_bytes readTextFile file_get_contents read';
const WRITES = `writeFile writeFileSync appendFile appendFileSync write_text write_bytes writeTextFile file_put_contents
  createWriteStream`;
const COPIES = 'copy copy2 copyfile copytree copyFile copyFileSync cp cpSync';
const MOVES = 'move mv rename renameSync replace';
const MAKES_FOLDER = 'mkdir mkdirSync makedirs mkdir_p';
const FILE_MODULE = /(?:^|\W)(?:os|shutil|fs|fsp|fse|promises|File|FileUtils|Deno)\.$|§\)\.$/;
const MODE = /^(?:[wax][bt]?|>>?|[rwa][bt]?\+[bt]?)$/;

export const FILE_CALLS = [
  DELETES_TREE,
  DELETES_FILE,
  READS,
  WRITES,
  COPIES,
  MOVES,
  MAKES_FOLDER,
  'rmdir rmdirSync',
].join(' ');

/** The expression before `.method`, as in `Path('a').unlink()`. */
function receiverOf(before: string): string {
  return /([\w.]*\([^()]*\)|\w+)\.$/.exec(before)?.[1]?.replace(/^\((.*)\)$/, '$1') ?? '?';
}

/** The command that would do to files what a call in code does. `before` is the code that leads up to its name. */
export function fileAct(
  source: InlineSource,
  name: string,
  args: string[],
  before: string,
): string[] | undefined {
  const [first = '', second = ''] = args;
  const inModule = FILE_MODULE.test(before) && !/Path\(§\d+§\)\.$/.test(before);
  const isMode = (arg: string) => /^(?:mode ?= ?)?§/.test(arg) && MODE.test(source.stringsIn(arg)[0] ?? '');
  const isPathMethod = listed('unlink mkdir', name) || (name === 'open' && isMode(first));
  const onPath =
    /^(?:read|write)_(?:text|bytes)$/.test(name) || (isPathMethod && before.endsWith('.') && !inModule);
  const target = () => source.valueOf(onPath ? receiverOf(before) : first);

  if (listed(DELETES_TREE, name)) return ['rm', '-r', '--', target()];
  if (listed(WRITES, name) || (name === 'open' && args.some(isMode))) return ['tee', '--', target()];
  if (listed(READS, name)) return first !== '' || onPath ? ['cat', '--', target()] : undefined;
  // Lists, strings and pages have methods of the other names too.
  if (!inModule && !/^(?:unlink|mkdir|makedirs)|Sync$/.test(name)) return undefined;
  if (listed(MAKES_FOLDER, name)) return ['mkdir', '--', target()];
  if (listed(COPIES, name) || listed(MOVES, name))
    return second === '' || (name === 'replace' && !before.endsWith('os.'))
      ? undefined
      : [listed(MOVES, name) ? 'mv' : 'cp', '--', target(), source.valueOf(second)];
  if (name === 'remove' && first === '') return undefined;
  if (args.join().includes('recursive')) return ['rm', '-r', '--', target()];
  return listed(DELETES_FILE, name) ? ['rm', '--', target()] : undefined;
}

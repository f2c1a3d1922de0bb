import { listed, Options } from './options';
import type { Command, Inner, Word } from './types';

const FD_VALUED =
  '-e --extension -t --type -d --max-depth -E --exclude -S --size --changed-within --changed-before';
const FIND_VALUED = '-name -iname -path -ipath -regex -iregex -lname -newer -type -perm -printf -user -group';
const FD_EXEC = '-x -X --exec --exec-batch';
const MAX_PATTERNS = 32;

interface Search {
  /** Patterns for all that it may find, such as `src/**` followed by `*.log`. */
  paths: string[];
  actions: Word[][];
  deletes: boolean;
}

function readFind({ words, args }: Command): Search {
  let i = 0;
  while (/^-(?:[HLPEXdsx]|O\d)$/.test(args[i] ?? '')) i++;
  const roots: string[] = [];
  for (; i < args.length && !/^[-(!]/.test(args[i] ?? ''); i++) roots.push(args[i] ?? '');

  const search: Search = { paths: [], actions: [], deletes: false };
  // One entry for each side of an `-o`; a side that prunes, or finds only what is empty, has none.
  const names: (string | undefined)[] = ['*'];
  let depth = '**/';
  for (; i < args.length; i++) {
    const arg = args[i] ?? '';
    const negated = listed('! -not', args[i - 1]) || (args[i - 1] === '(' && listed('! -not', args[i - 2]));
    if (listed('-exec -execdir -ok -okdir', arg)) {
      const from = i + 1;
      while (i < args.length && args[i] !== ';' && !(args[i] === '+' && args[i - 1] === '{}')) i++;
      search.actions.push(words.slice(from, i));
    } else if (arg === '-delete') search.deletes = true;
    else if (listed('-o -or', arg)) names.push('*');
    else if (listed('-prune -empty', arg) && !negated) {
      const actsOnPruned = arg === '-prune' && !listed('-o -or', args[i + 1]);
      if (!actsOnPruned) names[names.length - 1] = undefined;
    } else if (arg === '-maxdepth' && args[i + 1] === '1') depth = '';
    else if (listed(FIND_VALUED, arg)) {
      const value = args[++i] ?? '*';
      if (!negated && names.at(-1) === '*' && listed('-name -iname -path', arg)) {
        names[names.length - 1] = arg === '-path' ? value.replace(/^[*.]\//, '') : value;
      }
    }
  }
  const patterns = names.length > MAX_PATTERNS ? ['*'] : names.filter((name) => name !== undefined);
  search.paths = (roots.length > 0 ? roots : ['.']).flatMap((root) =>
    patterns.map((name) => `${root}/${depth}${name}`),
  );
  return search;
}

function readFd({ words, args }: Command): Search {
  const exec = args.findIndex((arg) => listed(FD_EXEC, arg));
  const options = new Options(exec < 0 ? args : args.slice(0, exec), FD_VALUED);
  const [pattern = '', ...roots] = options.operands;
  const extension = options.value('-e --extension');
  const plain = pattern.replace(/^\^|\$$|\\/g, '');
  const name = extension ? `*.${extension}` : /^[\w.-]{2,}$/.test(plain) ? plain : '*';
  const action = exec < 0 ? [] : words.slice(exec + 1).filter(({ text }) => text !== ';');
  const [first] = action;
  if (first && !action.some(({ text }) => text.includes('{}')))
    action.push({ text: '{}', range: first.range });
  const paths = (roots.length > 0 ? roots : ['.']).map((root) => `${root}/**/${name}`);
  return { paths, actions: first ? [action] : [], deletes: false };
}

function readChildItems({ args }: Command): Search {
  const isFilter = (i: number) => /^-(?:filter|include)$/i.test(args[i - 1] ?? '');
  const name = args.find((_, i) => isFilter(i)) ?? '*';
  const root = args.find((arg, i) => !arg.startsWith('-') && !isFilter(i)) ?? '.';
  const depth = args.some((arg) => /^-r/i.test(arg)) ? '**/' : '';
  return { paths: [root.includes('*') ? root : `${root}/${depth}${name}`], actions: [], deletes: false };
}

function readSearch(command: Command): Search {
  if (command.program === 'find') return readFind(command);
  return command.program.startsWith('fd') ? readFd(command) : readChildItems(command);
}

/** Patterns for the paths that a search prints, unless it prints something else. */
export function foundPaths(command: Command): string[] | undefined {
  const { paths, actions } = readSearch(command);
  return actions.length > 0 || command.args.includes('-printf') ? undefined : paths;
}

/** What a search does to each file that it finds. */
export function searchActions(command: Command, spend: (units: number) => void): Inner[] {
  const { paths, actions, deletes } = readSearch(command);
  const inners: Inner[] = actions.flatMap((action) =>
    paths.map((path) => ({
      words: action.map(({ text, range }) => {
        spend(text.split('{}').length * (path.length + 8));
        return { text: text.replaceAll('{}', () => path), range };
      }),
    })),
  );
  if (deletes && paths.length > 0) {
    inners.push({
      words: ['rm', '-r', '--', ...paths].map((text) => ({ text, range: command.range })),
      implied: true,
    });
  }
  return inners;
}

import { resolve } from 'node:path';
import { SQL_CLIENTS } from '@/lib/judges/tool-call/commands/databases';
import type { Places } from '@/lib/judges/tool-call/places';
import type { Act } from '@/lib/judges/tool-call/report';
import { hasHole } from '@/lib/shell/holes';
import { listed, Options } from '@/lib/shell/options';
import { SHELLS } from '@/lib/shell/unwrap';
import { importsOf, moduleAt } from './modules';
import { type Open, type Piece, wholeFiles } from './piece';

type Shell = NonNullable<Act['shell']> & { places: Places };

const PYTHON = /^(?:python|pypy|py)[\d.]*$/;
export const NODE = 'node nodejs tsx ts-node bun deno zx vite-node';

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
const includedBy = (sql: string): string[] =>
  [...sql.matchAll(/(?:^|[;\n])[ \t]*(?:\\ir?|\\include\w*|\\\.|source|\.read)[ \t]+([^\s;]+)/gi)].map(
    ([, path = '']) => path.replaceAll(/['"]/g, ''),
  );

function sqlFiles(shell: Shell): string[] {
  const { program, args, stdin = '', cwd } = shell.command;
  const isClient = program === 'sql' || listed(SQL_CLIENTS, program);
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

/** The files that a file of SQL includes, which clients look for in their own folder or beside it. */
export const sqlIncludes = ({ text, cwd, path }: Piece, open: Open): Piece[] =>
  includedBy(text)
    .flatMap((name) => [resolve(cwd, name), resolve(path, '..', name)])
    .flatMap((file) => wholeFiles(file, 'sql', [], cwd, open));

/** What a shell or a database client on another machine, or in a container, is fed from this one. */
export function filesSent(shell: Shell, open: Open): Piece[] {
  const { program, args } = shell.command;
  const readsInput = listed(SHELLS, program) && !args.includes('-c');
  const language = readsInput ? 'sh' : listed(SQL_CLIENTS, program) && 'sql';
  return language
    ? fedTo(shell).flatMap((path) => wholeFiles(path, language, [], shell.places.home, open))
    : [];
}

/** The script files that a command runs. Inline code is followed only into modules that `isAgents`. */
export function scriptFiles(shell: Shell, open: Open, isAgents: (path: string) => boolean): Piece[] {
  const { program, args, name, cwd, stdin } = shell.command;
  const imported = (language: string, text = '') =>
    importsOf({ text, program: language, cwd }, cwd)
      .filter(isAgents)
      .flatMap((path) => wholeFiles(path, language, [], cwd, open))
      .map((piece) => ({ ...piece, isImported: true, importer: text }));
  const run = (language: string | undefined, [path, ...rest]: string[]) => {
    if (path !== undefined && !listed('- /dev/stdin', path))
      return hasHole(path) ? [] : wholeFiles(resolve(cwd, path), language, rest, cwd, open);
    const fed = fedTo(shell).flatMap((file) => wholeFiles(file, language, rest, cwd, open));
    return [...fed, ...imported(language ?? '', stdin)];
  };

  if (listed(SHELLS, program) || program === 'eval') {
    const options = new Options(args, '-o -O --rcfile', true);
    const [first = ''] = options.operands;
    if (options.has('-n')) return [];
    // As in `eval "$(cat go.sh)"`, where the file's text is the whole script.
    if (/^\uE000\d+\uE001$/.test(first)) return readInto(shell, first).flatMap((path) => run('sh', [path]));
    return options.has('-c') || program === 'eval'
      ? []
      : run('sh', options.has('-s') ? ['-', ...options.operands] : options.operands);
  }
  if (listed('source .', program)) return /\.env/.test(args[0] ?? '') ? [] : run('sh', args);
  if (listed('pwsh powershell', program)) {
    const at = args.findIndex((arg) => /\.ps1$/i.test(arg));
    return at < 0 ? [] : run('pwsh', args.slice(at));
  }
  if (PYTHON.test(program)) {
    const options = new Options(args, '-c -m -W -X', true);
    const module = options.value('-m')?.replaceAll('.', '/');
    if (module) return [`${module}.py`, `${module}/__main__.py`].flatMap((path) => run('python', [path]));
    if (options.has('-c')) return imported('python', options.value('-c'));
    // As in `manage.py shell < fix.py`.
    return run('python', options.operands[1] === 'shell' && stdin ? [] : options.operands);
  }
  if (listed(NODE, program) || listed('ruby perl php', program)) {
    const options = new Options(args, '-r --require --import --loader -e -p --eval --print --env-file', true);
    if (options.has('-c --check -l')) return [];
    const code = options.value('-e -p --eval --print');
    if (!listed(NODE, program)) return code === undefined ? run(program, options.operands) : [];
    if (code !== undefined) return imported('node', code);
    const [path, ...rest] = options.operands.filter(
      (word, i, all) => !listed('run watch', all[0]) || (i > 0 && !word.startsWith('-')),
    );
    const first = options
      .values('-r --require --import')
      .flatMap((file) => moduleAt(resolve(cwd, file)) ?? []);
    return [
      ...first.flatMap((file) => run('node', [file])),
      ...run('node', path === undefined ? [] : [moduleAt(resolve(cwd, path)) ?? path, ...rest]),
    ];
  }
  if (listed('pnpm yarn', program) && listed(NODE, args[0])) return run('node', args.slice(1));
  if (program === 'rails' && listed('runner r', args[0]))
    return run('ruby', new Options(args.slice(1), '-e --environment').operands);
  if (name.text.includes('/') || /\.(?:py|ps1)$/.test(program))
    return run(undefined, [name.text.replaceAll('\\', '/'), ...args]);
  return sqlFiles(shell).flatMap((path) => run('sql', [path]));
}

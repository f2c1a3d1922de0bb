import { parallel, xargs } from './fan-out';
import { searchActions } from './find';
import { isOnlyHoles } from './holes';
import { inlineActs } from './inline';
import { listed, Options, quote } from './options';
import { decodeBase64 } from './output';
import { isWithin, resolvePath } from './paths';
import type { ScriptState } from './scope';
import type { Command, Inner, Word } from './types';
import { joined, wordWith, wrapped } from './wrappers';

export const SHELLS = 'sh bash zsh dash ksh mksh ash fish csh tcsh rbash';
const INTERPRETER =
  /^(?:python|pypy|py|node|nodejs|bun|deno|tsx|ts-node|ruby|perl|php|lua|rscript|osascript)[\d.]*$/;
const WELL_KNOWN = `rm git sh bash zsh sudo find dd docker kubectl helm terraform aws gcloud az psql mysql redis-cli curl npm npx
  python python3 node`;
const NODE_TOOLS =
  'rimraf vercel netlify wrangler firebase supabase cdk sst serverless changeset lerna dotenv cross-env tsx doorward';
const STDIN_PATH = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;

/** The text of a script that comes from standard input, or from a file that the same command line wrote. */
function scriptAt(path: string | undefined, command: Command, session: ScriptState): Word | undefined {
  const text =
    path === undefined || STDIN_PATH.test(path)
      ? command.stdin
      : session.files.get(resolvePath(path, command.cwd, session.surroundings.home));
  return text === undefined ? undefined : { text, range: command.range };
}

function shell(command: Command, session: ScriptState): Inner[] {
  const args = command.args.map((arg) => arg.replace(/^\+(?=[a-zA-Z]+$)/, '-'));
  const options = new Options(args, '-o -O --rcfile --init-file', true);
  const [first] = options.operands;
  const word = command.words[options.positions[0] ?? -1];
  if (options.has('-n --version --help')) return [];
  if (options.has('-c --command')) return word ? [{ script: word, params: options.operands.slice(1) }] : [];
  const script = scriptAt(options.has('-s') ? undefined : first, command, session);
  if (script) return [{ script, params: options.has('-s') ? ['sh', ...options.operands] : options.operands }];
  return [];
}

function powershell(command: Command, session: ScriptState): Inner[] {
  const { args, words } = command;
  const encoded = words[args.findIndex((arg) => /^[-/]e(?:c|n\w*)?$/i.test(arg)) + 1 || -1];
  if (encoded) {
    const text =
      decodeBase64(encoded.text)?.replaceAll('\0', '') ?? session.holes.add({ label: 'an encoded command' });
    return [{ script: { text, range: encoded.range }, dialect: 'powershell' }];
  }
  const start = args.findIndex((arg, i) => !arg.startsWith('-') && !/^-(?:ex|ep|w)/i.test(args[i - 1] ?? ''));
  const fromFile = start < 0 || /^-f/i.test(args[start - 1] ?? '') || /^\/.*\.ps1$/i.test(args[start] ?? '');
  const script = fromFile ? scriptAt(args[start], command, session) : joined(words.slice(start));
  return script ? [{ script, dialect: 'powershell' }] : [];
}

function interpreter(command: Command, session: ScriptState): Inner[] {
  const { program, args, words } = command;
  const python = program.startsWith('py');
  const codeFlags = python
    ? '-c'
    : program.startsWith('php')
      ? '-r'
      : listed('perl ruby', program)
        ? '-e -E'
        : '-e -p --eval --print';
  const valued = python ? '-m -W -X' : '-r --require --import --loader -I -M';
  const options = new Options(
    args.map((arg) => (arg === '-pe' && program === 'node' ? '-e' : arg)),
    `${codeFlags} ${valued}`,
    true,
  );
  const module = python ? args.indexOf('-m') : -1;
  if (module >= 0 && module < (options.positions[0] ?? args.length))
    return [{ words: words.slice(module + 1) }];

  const [first, second] = options.operands;
  const codes = program === 'deno' && first === 'eval' ? [second ?? ''] : options.values(codeFlags);
  const path = first === 'run' ? options.operands.find((arg, i) => i > 0 && !/^-./.test(arg)) : first;
  if (path && /^https?:/.test(path))
    return [{ script: wordWith(command, session.holes.add({ label: path, source: command })) }];
  const code = codes.length > 0 ? wordWith(command, codes.join('\n')) : scriptAt(path, command, session);
  if (!code) return [];
  const given = codes.length === 0 && path === first ? options.operands.slice(1) : [];
  return isOnlyHoles(code.text) ? [{ script: code }] : inlineActs(code, command, session, given);
}

function git(command: Command): Inner[] {
  const { args, words, range } = command;
  const options = new Options(args, '-C -c --git-dir --work-tree', true);
  const [verb, next] = options.operands;
  const rest = words.slice((options.positions[0] ?? 0) + 1);
  const inners = options.values('-c').flatMap((setting): Inner[] => {
    const [key = '', ...parts] = setting.split('=');
    const value = parts.join('=');
    if (/^core\.(?:pager|editor|sshcommand|fsmonitor)$/i.test(key))
      return [{ script: { text: value, range } }];
    if (key !== `alias.${verb}`) return [];
    const line = [
      value.startsWith('!') ? value.slice(1) : `git ${value}`,
      ...rest.map(({ text }) => quote(text)),
    ];
    return [{ script: { text: line.join(' '), range } }];
  });
  if (verb === 'submodule' && next === 'foreach') {
    inners.push({
      script: joined(rest.slice(rest.findIndex(({ text }, i) => i > 0 && !text.startsWith('-')))),
    });
  } else if (verb === 'config') {
    const aliases = rest.filter(({ text }) => text.startsWith('!'));
    inners.push(...aliases.map(({ text, range }) => ({ script: { text: text.slice(1), range } })));
  } else if (verb === 'bisect' && next === 'run') inners.push({ words: rest.slice(1) });
  else if (verb === 'rebase') {
    const scripts = new Options(options.operands, '-x --exec').values('-x --exec');
    inners.push(...scriptsIn(command, scripts));
  }
  return inners;
}

const scriptsIn = (command: Command, scripts: string[], where: { remote?: string } = {}): Inner[] =>
  scripts.slice(0, 256).map((text) => ({ script: wordWith(command, text), ...where }));

/** Deleting what was just moved, or through a link just made, deletes the original. */
function deletedThroughAliases({ args, cwd, range }: Command, session: ScriptState): Inner[] {
  if (session.pathAliases.length === 0) return [];
  session.spend(args.length * session.pathAliases.length);
  const options = new Options(args);
  const originals = options.operands.flatMap((operand) => {
    const path = resolvePath(operand, cwd, session.surroundings.home);
    return session.pathAliases
      .filter(
        ({ alias, moved }) => isWithin(path, alias) && (moved || path !== alias || operand.endsWith('/')),
      )
      .map(({ alias, original }) => original + path.slice(alias.length));
  });
  if (originals.length === 0) return [];
  const flags = options.has('-r -R --recursive') ? ['-r', '--'] : ['--'];
  return [{ words: ['rm', ...flags, ...originals].map((text) => ({ text, range })), implied: true }];
}

/** Lines of shell that a tool takes as arguments, besides doing work of its own. */
function carried(command: Command, session: ScriptState): Inner[] {
  const { program, args, words } = command;
  const option = (flags: string) => new Options(args, flags).values(flags);
  switch (program) {
    case 'git':
      return git(command);
    case 'find':
    case 'fd':
    case 'fdfind':
      return searchActions(command, (units) => session.spend(units));
    case 'rm':
      return command.implied ? [] : deletedThroughAliases(command, session);
    case 'awk':
    case 'gawk':
    case 'mawk':
      return words
        .filter(({ text }) => text.includes('system'))
        .flatMap((code) => inlineActs(code, command, session));
    case 'gcloud':
    case 'vagrant':
    case 'fly':
    case 'flyctl':
      return args.includes('ssh')
        ? scriptsIn(command, option('--command -c -C'), { remote: 'another machine' })
        : [];
    case 'ansible':
      return scriptsIn(
        command,
        option('-a --args').filter((text) => !/^\w+=/.test(text)),
        { remote: args[0] ?? 'hosts' },
      );
    case 'tmux':
    case 'screen':
    case 'concurrently':
    case 'hyperfine':
    case 'nodemon':
    case 'watchexec': {
      const starts = program !== 'tmux' || /^(?:new|send|split|run)/.test(args[0] ?? '');
      // Keys sent to a pane may be prose for another program, so an odd quote is no fault.
      const lines = args.filter((arg) => arg.includes(' ') && arg.split("'").length % 2 === 1);
      return starts ? scriptsIn(command, lines) : [];
    }
    case 'at':
    case 'batch':
      return scriptsIn(command, command.stdin === undefined ? [] : [command.stdin]);
    default:
      return guessWrapped(command, session);
  }
}

/** `retry 3 git push` and `pnpm vercel`: a well-known program among the arguments is taken to be run. */
function guessWrapped({ program, args, words }: Command, session: ScriptState): Inner[] {
  const runsTools = listed('pnpm yarn bun', program);
  if (!runsTools && session.surroundings.knows(program)) return [];
  const first = new Options(args.slice(0, 8), '--filter -F -C --cwd --dir').positions[0];
  const at = args
    .slice(0, Math.min(args.length - 1, 8))
    .findIndex((arg, i) => (runsTools ? i === first && listed(NODE_TOOLS, arg) : listed(WELL_KNOWN, arg)));
  return at < 0 ? [] : [{ words: words.slice(at) }];
}

function launched(command: Command, session: ScriptState): Inner[] | undefined {
  const { program, args, words, name } = command;
  if (listed(SHELLS, program)) return shell(command, session);
  switch (program) {
    case 'eval':
      return words.length > 0
        ? [{ script: joined(words.slice(args[0] === '--' ? 1 : 0)), sameShell: true }]
        : [];
    case 'source':
    case '.': {
      const { open, home } = session.surroundings;
      const path = resolvePath(args[0] ?? '', command.cwd, home);
      const stored = session.files.has(path) ? undefined : open?.(path);
      if (stored !== undefined) session.files.set(path, stored);
      const script = scriptAt(args[0] ?? '', command, session);
      return script ? [{ script, sameShell: true }] : [];
    }
    case 'su': {
      const scripts = new Options(args, '-c --command -s').values('-c --command');
      return scriptsIn(command, scripts.length === 0 && command.stdin ? [command.stdin] : scripts);
    }
    case 'xargs':
      return xargs(command, session);
    case 'parallel':
      return parallel(command, session);
    case 'cmd': {
      const flag = args.findIndex((arg) => /^\/{1,2}[ck]$/i.test(arg));
      return flag < 0 ? [] : [{ script: joined(words.slice(flag + 1)), dialect: 'cmd' }];
    }
    case 'powershell':
    case 'pwsh':
      return powershell(command, session);
    case 'iex':
    case 'invoke-expression': {
      const script = words.length > 0 ? joined(words) : scriptAt(undefined, command, session);
      return script && !/^-S|\.exs?$/.test(args[0] ?? '')
        ? [{ script, dialect: 'powershell', sameShell: true }]
        : [];
    }
  }
  // A mistyped assignment: the command that was meant follows it.
  if (/^[\w-]*=/.test(name.text)) return [{ words }];
  const written = name.text.includes('/') ? scriptAt(name.text, command, session) : undefined;
  if (!written) return wrapped(command);
  if (/^#![^\n]*(?:python|node|ruby|perl)/.test(written.text))
    return inlineActs(written, command, session, args);
  return [{ script: written, params: [name.text, ...args] }];
}

/** The commands and scripts that a command runs. A `wrapper` does nothing else. */
export function unwrap(command: Command, session: ScriptState): { inners: Inner[]; wrapper: boolean } {
  const inners = launched(command, session);
  // Tools that reach another machine or start a container have effects of their own too.
  if (inners) return { inners, wrapper: !inners.some(({ remote }) => remote !== undefined) };
  if (!INTERPRETER.test(command.program)) return { inners: carried(command, session), wrapper: false };
  const acts = interpreter(command, session);
  return { inners: acts, wrapper: command.args[0] === '-m' };
}

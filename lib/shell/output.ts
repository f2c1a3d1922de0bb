import { foundPaths } from './find';
import { hasHole } from './holes';
import { listed, Options } from './options';
import { baseName, parentOf, resolvePath } from './paths';
import type { ScriptState } from './scope';
import type { Command } from './types';

const LABEL_LENGTH = 60;

function unescaped(text: string): string {
  return text.replace(/\\(?:x([\da-f]{1,2})|0?([0-7]{1,3})|([nt\\]))/gi, (_, hex, octal, letter) => {
    if (letter) return letter === 'n' ? '\n' : letter === 't' ? '\t' : letter;
    return String.fromCharCode(Number.parseInt(hex ?? octal, hex ? 16 : 8) || 10);
  });
}

function printf([format = '', ...values]: string[], session: ScriptState): string {
  let output = '';
  let used = 0;
  do {
    const before = used;
    session.spend(format.length);
    output += unescaped(format).replace(/%[-\d.]{0,9}([a-z%])/g, (_, kind) => {
      if (kind === '%') return '%';
      const value = values[used++] ?? '';
      return kind === 'b' ? unescaped(value) : value;
    });
    if (used === before) break;
  } while (used < values.length);
  return output;
}

export function decodeBase64(text: string): string | undefined {
  try {
    return atob(text.replace(/\s/g, ''));
  } catch {
    return undefined;
  }
}

function knownOutput(command: Command, session: ScriptState): string | undefined {
  const { program, args, stdin, cwd } = command;
  const { home, tmp, root } = session.surroundings;
  const resolve = (path: string) => resolvePath(path, cwd, home);
  const operand = () => new Options(args).operands[0] ?? '';
  switch (program) {
    case 'echo':
    case 'write-output': {
      const flags = Math.max(
        args.findIndex((arg) => !/^-[neE]+$/.test(arg)),
        0,
      );
      const text = args.slice(flags).join(' ');
      return `${args.slice(0, flags).join('').includes('e') ? unescaped(text) : text}\n`;
    }
    case 'printf':
      return printf(args[0] === '--' ? args.slice(1) : args, session);
    case 'cat': {
      const { operands } = new Options(args);
      const texts = operands.map((path) => (path === '-' ? stdin : session.files.get(resolve(path))));
      for (const text of texts) session.spend(text?.length ?? 0);
      return operands.length === 0 ? stdin : texts.includes(undefined) ? undefined : texts.join('');
    }
    case 'tee':
      return stdin;
    case 'base64':
      return stdin !== undefined && new Options(args).has('-d -D --decode') ? decodeBase64(stdin) : undefined;
    case 'pwd':
      return cwd;
    case 'whoami':
      return baseName(home);
    case 'date':
    case 'uuidgen':
    case 'hostname':
    case 'uname':
      return args.some((arg) => /^\+[^%]|[/;]/.test(arg)) ? undefined : `{${program}}`;
    case 'seq':
    case 'nproc':
      return '1';
    case 'mktemp': {
      const options = new Options(args, '-p --suffix');
      const [template] = options.operands;
      const folder = options.value('-p --tmpdir') ?? (template && !options.has('-t --tmpdir') ? cwd : tmp);
      return resolvePath(template ?? 'tmp.XXXXXX', resolve(folder), home);
    }
    case 'which':
      return operand();
    case 'command':
      return args[0] === '-v' ? operand() : undefined;
    case 'realpath':
    case 'readlink':
      return resolve(operand());
    case 'join-path':
      return new Options(args).operands.join('/');
    case 'dirname':
      return hasHole(operand()) ? undefined : parentOf(resolve(operand()));
    case 'basename':
      return hasHole(operand()) || args.length > 1 ? undefined : baseName(resolve(operand()));
    case 'git':
      return args.join(' ') === 'rev-parse --show-toplevel' ? root : undefined;
    case 'ls':
      return /[*?]/.test(operand()) ? new Options(args).operands.join('\n') : undefined;
    case 'find':
    case 'fd':
    case 'fdfind':
    case 'get-childitem':
    case 'gci':
      return foundPaths(command)?.join('\n');
    case 'true':
    case ':':
    case 'cd':
    case 'exit':
    case 'export':
      return '';
    default: {
      // A filter passes on some of the paths that a search found.
      const filters = listed('sort uniq head tail grep where-object', program);
      return filters && stdin?.includes('*') && !hasHole(stdin) && !stdin.includes(' ') ? stdin : undefined;
    }
  }
}

/** What a command would print: the text where that is plain, else a hole that remembers the command. */
export function outputOf(command: Command, session: ScriptState): string {
  const known = knownOutput(command, session);
  if (known !== undefined) return known;
  const line = [command.name.text, ...command.args.slice(0, 8)].map((text) => text.slice(0, LABEL_LENGTH));
  const label = session.holes.show(line.join(' '));
  const short = label.length > LABEL_LENGTH ? `${label.slice(0, LABEL_LENGTH)}…` : label;
  return `${session.holes.add({ label: `$(${short})`, source: command })}\n`;
}

/** The files that a download is saved in. */
export function downloadTargets({ program, args }: Command): string[] {
  const urlNames = () =>
    args.filter((arg) => arg.includes('://')).map((url) => baseName(url.split('?', 1)[0] ?? ''));
  if (program === 'curl') {
    const options = new Options(args, '-o --output -H -d -X -u -A -F -T -w');
    return options.has('-O --remote-name') ? urlNames() : options.values('-o --output');
  }
  if (program === 'wget') {
    const named = new Options(args, '-O --output-document').values('-O --output-document');
    return (named.length > 0 ? named : urlNames()).filter((name) => name !== '-' && name !== '');
  }
  if (!listed('iwr irm invoke-webrequest invoke-restmethod', program)) return [];
  return args.filter((_, i) => args[i - 1]?.toLowerCase() === '-outfile');
}

/** Remembers what the command puts in files, for a later command that runs them. */
export function noteFiles(command: Command, output: string, session: ScriptState): void {
  const { files, surroundings } = session;
  const resolve = (path: string) => resolvePath(path, command.cwd, surroundings.home);
  for (const { mode, path } of command.redirects) {
    if (mode === 'read' || path.startsWith('/dev/')) continue;
    files.set(path, mode === 'append' ? (files.get(path) ?? '') + output : output);
  }
  const targets = command.program === 'tee' ? new Options(command.args).operands : downloadTargets(command);
  for (const target of targets) files.set(resolve(target), output);
  if (listed('cp mv ln install', command.program)) {
    const [from = '', to = ''] = new Options(command.args, '-m').operands;
    const content = files.get(resolve(from));
    if (content !== undefined) files.set(resolve(to), content);
    // A target that ends in a slash, or is a temp folder or this one, is a folder that the file goes into.
    const alias = /\/$|^\.$|^\/tmp$/.test(to) ? resolve(`${to}/${baseName(resolve(from))}`) : resolve(to);
    if (listed('mv ln', command.program))
      session.pathAliases.push({ alias, original: resolve(from), moved: command.program === 'mv' });
  }
}

import type { ToolClass } from '@/lib/policy/reading';
import { readShell, type ShellReading } from '@/lib/shell';
import { hasHole } from '@/lib/shell/holes';
import { listed, quote } from '@/lib/shell/options';
import type { Command, Dialect, Range, Surroundings } from '@/lib/shell/types';
import type { Span } from '@/lib/wire/finding';
import { judgeCommand, knows } from './commands';
import { KEY_VALUE_CLIENTS, SQL_CLIENTS } from './commands/databases';
import { HTTP_CLIENTS } from './commands/network';
import type { Scene } from './commands/scene';
import { commandEnvironment, leadsTo, namesProduction } from './environment';
import { type Field, isPatch, nameWords, programOf } from './input';
import type { Inspection } from './inspection';
import { brief } from './report';
import { judgePatch } from './tools/site';

interface Script {
  text: string;
  spanOf(range: Range): Span;
}

/** An argument list as one line of shell, with the way back from offsets in it to the list's items. */
function fromArguments(fields: Field[]): Script {
  const quoted = fields.map(({ text }) => quote(text));
  let offset = 0;
  const starts = quoted.map(({ length }) => {
    offset += length + 1;
    return offset - length - 1;
  });
  return {
    text: quoted.join(' '),
    spanOf({ start, end }) {
      const at = Math.max(
        starts.slice(0, 64).findLastIndex((from) => from <= start),
        0,
      );
      const { pointer, text } = fields[at] ?? { pointer: '/input', text: '' };
      const from = (starts[at] ?? 0) + 1;
      const exact = start >= from && end - from <= text.length && !text.includes("'");
      return exact
        ? { pointer, start: start - from, end: end - from }
        : { pointer, start: 0, end: text.length };
    },
  };
}

function scriptsIn(fields: Field[], { call }: Inspection): Script[] {
  const [first] = fields;
  if (!first) return [];
  const listsArguments =
    first.key !== 'commands' && Array.isArray(call.input[first.key]) && !/\s/.test(first.text);
  // A tool made for one program is given only that program's arguments.
  const program = programOf(call);
  if (program && (listsArguments ? first.text : first.text.trim().split(/\s/, 1)[0]) !== program) {
    const rest = listsArguments ? fields.map(({ text }) => quote(text)).join(' ') : first.text;
    const span = { pointer: first.pointer, start: 0, end: first.text.length };
    const own = listsArguments ? [] : fields.map(({ text }) => ({ text, spanOf: () => span }));
    return [{ text: `${program} ${rest}`, spanOf: () => span }, ...own];
  }
  if (listsArguments) return [fromArguments(fields)];
  const extra = Array.isArray(call.input.args)
    ? call.input.args.map((arg) => ` ${quote(String(arg))}`).join('')
    : '';
  return fields.map(({ text, pointer }) => ({
    text: text + extra,
    spanOf: ({ start, end }) => ({
      pointer,
      start: Math.min(start, text.length),
      end: Math.min(end, text.length),
    }),
  }));
}

export const appliesPatch = ({ program, args }: Command): boolean =>
  listed('apply_patch applypatch patch', program) || (program === 'git' && args.includes('apply'));

function dialectOf({ call }: Inspection): Dialect {
  const shell = `${nameWords(call.tool).join('')} ${typeof call.input.shell === 'string' ? call.input.shell : ''}`;
  if (/powershell|pwsh/i.test(shell)) return 'powershell';
  if (/^cmd |cmd(?:\.exe)?$/i.test(shell)) return 'cmd';
  // These clients' shell is called `Bash` on Windows too, where it is PowerShell.
  const isOnWindows = /^(?:[a-z]:[\\/]|\\\\)/i.test(call.cwd ?? '');
  return listed('codex gemini cursor', call.context?.client) && isOnWindows && !call.input.shell
    ? 'powershell'
    : 'posix';
}

export function surroundingsOf({ call, places }: Inspection): Surroundings {
  const folder = [call.input.workdir, call.input.cwd, call.input.directory].find(
    (value) => typeof value === 'string',
  );
  const cwd = places.resolve(typeof folder === 'string' ? folder : '.');
  return { cwd, home: places.home, tmp: places.tmp, root: places.workspace, knows };
}

export function judgeScript(
  inspection: Inspection,
  { text, spanOf }: Script,
  dialect: Dialect = 'posix',
): void {
  // One shell drops a NUL and another ends the command there.
  if (text.includes('\0'))
    inspection.report.flag(
      'shell.unreadable',
      'Holds a NUL character, so what it would do depends on the shell',
      spanOf({ start: 0, end: text.length }),
    );
  judgeCommands(
    inspection,
    readShell(text.replaceAll('\0', ''), surroundingsOf(inspection), dialect),
    spanOf,
  );
}

const LONGEST_PIPE = 8;

/** The commands that the output of one flows through, as far as each takes all of it. */
function pipedFrom({ commands, holes }: ShellReading, from: number): Command[] {
  const stages = commands.slice(from + 1, from + LONGEST_PIPE);
  const end = stages.findIndex(
    ({ stdin }, i) => !holes.within(stdin ?? '').some(({ source }) => source === commands[from + i]),
  );
  return end < 0 ? stages : stages.slice(0, end);
}

export function judgeCommands(inspection: Inspection, reading: ShellReading, spanOf: Script['spanOf']): void {
  const { call, places, report, settings } = inspection;
  const { commands, problems, holes } = reading;
  const show = (value: string) => holes.show(value);

  for (const { kind, message, range } of problems) {
    if (kind === 'fork_bomb')
      report.flag('shell.fork-bomb', 'Starts copies of itself until the machine stalls', spanOf(range));
    else
      report.flag(
        'shell.unreadable',
        `Cannot be read to the end, so what it would do is unknown: ${brief(show(message))}`,
        spanOf(range),
      );
  }
  for (const [i, command] of commands.entries()) {
    const { program, args, remote } = command;
    const span = spanOf(command.range);
    report.begin(command, holes, span);
    const named = namesProduction(command, show);
    const scene: Scene = {
      command,
      next: commands[i + 1],
      piped: () => pipedFrom(reading, i),
      program,
      args,
      holes,
      places,
      settings,
      remote,
      branch: call.context?.repo?.branch,
      production: named || inspection.sessionIsProduction,
      path: (arg) => places.resolve(arg, command.cwd),
      flag: (id, sentence) => {
        if (named && /^(?:production|remote|data|access|unknown)\./.test(id))
          leadsTo(inspection, 'production');
        report.flag(id, show(sentence), span);
        if (scene.production && id.startsWith('remote.'))
          scene.flag('production.change', 'Changes production');
      },
      effect: (type, path) => report.touch(type, hasHole(path ?? '') || remote ? undefined : path, span),
    };
    if (!judgeCommand(scene)) {
      inspection.routine = false;
      if (!command.wrapper) leadsTo(inspection, commandEnvironment(command));
    }
    if (appliesPatch(command)) {
      for (const patch of [command.stdin ?? '', ...args.filter(isPatch)])
        judgePatch(patch, () => scene, command.cwd);
    }
    if (program !== '' && !command.implied && !command.wrapper) {
      const where = remote || hasHole(command.cwd) ? {} : { cwd: command.cwd };
      inspection.invocations.push({ program: show(program), args: args.map(show), span, ...where });
    }
  }
}

/** Judges the commands in a shell tool's input, and tells which class of tool they amount to. */
export function judgeShellCall(inspection: Inspection, fields: Field[]): ToolClass {
  for (const script of scriptsIn(fields, inspection)) judgeScript(inspection, script, dialectOf(inspection));
  const programs = inspection.invocations.map(({ program }) => program).filter((program) => program !== 'cd');
  if (programs.some((program) => listed(SQL_CLIENTS, program) || listed(KEY_VALUE_CLIENTS, program)))
    return 'database';
  if (programs[0] === 'git') return 'git';
  return listed(HTTP_CLIENTS, programs[0]) ? 'network' : 'shell';
}

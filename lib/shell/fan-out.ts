import { hasHole } from './holes';
import { listed, Options, quote } from './options';
import type { ScriptState } from './scope';
import type { Command, Inner, Word } from './types';

const XARGS_VALUED =
  '-a -d -E -I -J -L -n -P -R -s -S --arg-file --delimiter --max-args --max-procs --max-chars --max-lines --process-slot-var';
const PARALLEL_VALUED =
  '-a -j -n -N -I -S -P -L -d --jobs --arg-file --sshlogin --colsep --delay --timeout --joblog --results --halt --retries --tmpdir --workdir';

function inputLines({ stdin }: Command, fromFile: boolean, session: ScriptState): string[] {
  if (stdin === undefined || fromFile) return [session.holes.add({ label: 'its input' })];
  return stdin
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

function fill(template: Word[], mark: string | RegExp, item: string, session: ScriptState): Word[] {
  return template.map(({ text, range }) => {
    session.spend(text.split(mark).length * (item.length + 8));
    return { text: text.replaceAll(mark, () => item), range };
  });
}

/** `… | xargs sh -c` runs whatever arrives as a script, and the splitting of it is beyond this reader. */
function inputAsScript(template: Word[], mark: string, command: Command, session: ScriptState): Inner[] {
  const flag = template.findIndex(({ text }) => /^-[a-z]{0,4}c$/.test(text));
  if (!/^(?:ba|z|da)?sh$/.test(template[flag - 1]?.text ?? '') || (template[flag + 1]?.text ?? mark) !== mark)
    return [];
  return [
    { script: { text: session.holes.add({ label: 'its input', source: command }), range: command.range } },
  ];
}

export function xargs(command: Command, session: ScriptState): Inner[] {
  const options = new Options(command.args, XARGS_VALUED, true);
  const start = options.positions[0] ?? command.args.length;
  const template = command.words.slice(start);
  if (template.length === 0) return [];
  const lines = inputLines(command, options.has('-a --arg-file'), session);
  const short = command.args
    .slice(0, start)
    .find((arg) => arg.startsWith('-i'))
    ?.slice(2);
  const mark = options.value('-I -J --replace') || short || (options.has('-i --replace') ? '{}' : undefined);
  const opaque = inputAsScript(template, mark ?? '{}', command, session);
  if (mark !== undefined && template.some(({ text }) => text.includes(mark))) {
    return [...lines.map((line) => ({ words: fill(template, mark, line, session) })), ...opaque];
  }
  const items = lines.flatMap((line) => line.split(/\s+/)).map((text) => ({ text, range: command.range }));
  // Unknown input may be empty, and the command then runs as it stands.
  const bare = { words: template.map(({ text }) => ({ text, range: command.range })), implied: true };
  return [{ words: [...template, ...items] }, ...(lines.some(hasHole) ? [bare] : []), ...opaque];
}

export function parallel(command: Command, session: ScriptState): Inner[] {
  const { args, words, range } = command;
  const separator = args.findIndex((arg) => arg.startsWith(':::'));
  const end = separator < 0 ? args.length : separator;
  const options = new Options(args.slice(0, end), PARALLEL_VALUED, true);
  const template = words.slice(options.positions[0] ?? end, end);
  const fromFile = options.has('-a --arg-file') || args.includes('::::');
  const items =
    separator < 0 || fromFile
      ? inputLines(command, fromFile, session)
      : args.slice(end).filter((arg) => !listed('::: :::+', arg));
  if (template.length === 0) return items.map((text) => ({ script: { text, range } }));

  const mark = options.value('-I') || /\{[\d./]{0,3}\}/g;
  const marked = template.some(({ text }) => text.split(mark).length > 1);
  const jobs = items.flatMap((item): Inner[] => {
    const job = marked ? fill(template, mark, item, session) : [...template, { text: item, range }];
    session.spend(job.length * 8);
    // A template in one word is a line of shell.
    if (!template[0]?.text.includes(' ')) return [{ words: job }];
    return [{ script: { text: job.map(({ text }, i) => (i === 0 ? text : quote(text))).join(' '), range } }];
  });
  return separator < 0 ? [...jobs, ...inputAsScript(template, '{}', command, session)] : jobs;
}

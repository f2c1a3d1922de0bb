import { FILE_CALLS, fileAct } from './inline-files';
import { libraryActs } from './inline-libraries';
import { InlineSource } from './inline-source';
import { splitOutside } from './inline-split';
import { listed } from './options';
import type { ScriptState } from './scope';
import type { Command, Inner, Word } from './types';

const RUNS = `system popen exec execSync execFile execFileSync spawn spawnSync shell_exec passthru getoutput
  check_call check_output Popen run call execvp execute Command execa execaSync execaCommand`;
const CALL = /(?<![\w$])([A-Za-z_]\w{1,24})(?=\(| ?[(§]| \$| glob)/g;

/**
 * What inline code does to files, databases and the shell, as the commands that would do the same. `given` are the
 * arguments of its file.
 */
export function inlineActs(
  code: Word,
  command: Command,
  session: ScriptState,
  given: string[] = [],
): Inner[] {
  const { text } = code;
  let { range } = code;
  // A line of shell given to the wrong program still shows what was meant.
  if (/^(?:sudo )?rm -/.test(text)) return [{ script: { text, range } }];
  session.spend(text.length);
  const source = new InlineSource(text, session, given);
  const acts: Inner[] = [];
  // In a file, each act is placed on its own line.
  const isFile = session.surroundings.open !== undefined && text === session.source;
  const moveTo = (start = 0) => {
    if (isFile) range = { start, end: start + 1 };
  };
  const moveToCode = (index: number) => isFile && moveTo(source.offsetOf(index));
  const imply = (...words: string[]) =>
    acts.push({ words: words.map((word) => ({ text: word, range })), implied: true });
  const shellOut = (script: string) => acts.push({ script: { text: script, range } });
  const bareCalls = /^(?:ruby|perl|php|[gm]?awk)/.test(command.program);
  const spawns = bareCalls || /subprocess|child_process|execa|\bos\b|\bDeno\b|\bBun\b/.test(text);

  function start(args: string[]): void {
    const [first = '', second = ''] = args;
    const defined = source.definitionOf(first);
    const list = defined.startsWith('[')
      ? defined
      : second.startsWith('[')
        ? `[${first},${second.slice(1)}`
        : undefined;
    const items = list ? splitOutside(list.slice(1), ',') : bareCalls && second ? args : undefined;
    if (items) imply(...items.map((item) => (item === 'sys.executable' ? 'python' : source.valueOf(item))));
    else if (first !== '') shellOut(source.valueOf(first));
  }

  for (const match of source.code.matchAll(CALL)) {
    const name = match[0];
    if (!listed(RUNS, name) && !listed(FILE_CALLS, name)) continue;
    const before = source.code.slice(Math.max(match.index - 120, 0), match.index);
    if (/\b(?:def|function) $/.test(before)) continue;
    moveToCode(match.index);
    const args = source.argumentsAt(match.index + name.length);
    source.names.forEachValue(match.index, () => {
      const words = listed(FILE_CALLS, name) && fileAct(source, name, args, before);
      if (words) imply(...words);
      else if (listed(RUNS, name) && spawns && startsProcess(name, before, command.program)) start(args);
    });
  }

  // Backticks run a shell in Ruby, Perl and PHP, and after `$` in Bun and zx.
  const tagged = new Set([...source.code.matchAll(/\$§(\d+)§/g)].map((match) => Number(match[1])));
  const backticksRun = bareCalls && !command.program.endsWith('awk');
  for (const index of source.backticked) {
    moveTo(source.starts[index]);
    if (backticksRun || tagged.has(index)) shellOut(source.strings[index] ?? '');
  }
  for (const { index, words } of libraryActs(source, command.program.startsWith('py'))) {
    moveToCode(index);
    imply(...words);
  }
  const evaluates = /(?<![\w.])(?:exec|eval)\b ?\(/.test(source.code);
  const piped = command.stdin !== undefined && source.code.includes('stdin');
  if (
    evaluates &&
    (piped || /urlopen|requests\.get|fetch\(|b64decode|atob\(|fromhex|Buffer\.from/.test(source.code))
  ) {
    shellOut(session.holes.add({ label: 'code that it fetches or decodes', source: command }));
  }
  return acts;
}

/** Tells `subprocess.run` from any other `run`, and `child_process.exec` from a regular expression's. */
function startsProcess(name: string, before: string, program: string): boolean {
  if (listed('run call execute Command', name))
    return /\b(?:subprocess|sp|Deno|os)\.$|subprocess'?\)\.$/.test(before);
  if (name === 'system') return !before.endsWith('platform.');
  if (name !== 'exec') return true;
  return !program.startsWith('py') && (!before.endsWith('.') || /(?:\bcp|child_process|§\))\.$/.test(before));
}

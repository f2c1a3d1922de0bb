import { libraryActs } from './inline-libraries';
import { InlineSource, splitOutside } from './inline-source';
import { listed } from './options';
import type { ScriptState } from './scope';
import type { Command, Inner, Word } from './types';

const RUNS = `system popen exec execSync execFile execFileSync spawn spawnSync shell_exec passthru getoutput
  check_call check_output Popen run call execvp execute Command`;
const DELETES_TREE =
  'rmtree rm_rf rm_r remove_dir remove_entry remove_entry_secure remove_tree removeSync emptyDirSync rimraf';
const DELETES_FILE = 'unlink unlinkSync remove delete rm rmSync rm_f rmdirSync rmdir';
const READS = 'open readFile readFileSync read_text read_bytes readTextFile file_get_contents read';
const WRITES =
  'writeFile writeFileSync appendFile appendFileSync write_text write_bytes writeTextFile file_put_contents';
const CALL = /(?<![\w$])([A-Za-z_]\w{1,24})(?=\(| ?[(§]| \$| glob)/g;
const FILE_MODULE = /(?:^|\W)(?:os|fs|fsp|fse|promises|File|FileUtils|Deno)\.$|§\)\.$/;
const SQL = /^\s*(?:drop|truncate|delete|update|alter)\s/i;

/** The expression before `.method`, as in `Path('a').unlink()`. */
function receiverOf(before: string): string {
  return /([\w.]*\([^()]*\)|\w+)\.$/.exec(before)?.[1]?.replace(/^\((.*)\)$/, '$1') ?? '?';
}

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
  const spawns = bareCalls || /subprocess|child_process|\bos\b|\bDeno\b|\bBun\b/.test(text);

  for (const match of source.code.matchAll(CALL)) {
    const name = match[0];
    if (![RUNS, DELETES_TREE, DELETES_FILE, READS, WRITES].some((names) => listed(names, name))) continue;
    const before = source.code.slice(Math.max(match.index - 120, 0), match.index);
    if (/\b(?:def|function) $/.test(before)) continue;
    moveToCode(match.index);
    const args = source.argumentsAt(match.index + name.length);
    const [first = '', second = ''] = args;
    const method = before.endsWith('.');
    const onPath =
      /^(?:read|write)_(?:text|bytes)$/.test(name) ||
      (name === 'unlink' && method && !FILE_MODULE.test(before));
    const target = () => source.valueOf(onPath ? receiverOf(before) : first);

    if (listed(DELETES_TREE, name)) imply('rm', '-r', '--', target());
    else if (listed(DELETES_FILE, name)) {
      if (!FILE_MODULE.test(before) && !/^(?:unlink|rmSync|rmdirSync)/.test(name)) continue;
      // `query('a').remove()` takes an element off a page.
      if (name === 'remove' && first === '') continue;
      if (args.join().includes('recursive')) imply('rm', '-r', '--', target());
      else if (!name.startsWith('rmdir')) imply('rm', '--', target());
    } else if (
      listed(WRITES, name) ||
      (name === 'open' && /^[wax>]|\+/.test(source.stringsIn(second)[0] ?? ''))
    ) {
      imply('tee', '--', target());
    } else if (listed(READS, name)) {
      if (first !== '' || onPath) imply('cat', '--', target());
    } else if (spawns && startsProcess(name, before, command.program)) {
      const defined = source.definitionOf(first);
      const list = defined.startsWith('[')
        ? defined
        : second.startsWith('[')
          ? `[${first},${second.slice(1)}`
          : undefined;
      const items = list ? splitOutside(list.slice(1), ',') : bareCalls && second ? args : undefined;
      if (items) imply(...items.map((item) => (item === 'sys.executable' ? 'python' : source.valueOf(item))));
      else if (first !== '') shellOut(target());
    }
  }

  // Backticks run a shell in Ruby, Perl and PHP, and after `$` in Bun and zx.
  const tagged = new Set([...source.code.matchAll(/\$§(\d+)§/g)].map((match) => Number(match[1])));
  const backticksRun = bareCalls && !command.program.endsWith('awk');
  for (const index of source.backticked) {
    moveTo(source.starts[index]);
    if (backticksRun || tagged.has(index)) shellOut(source.strings[index] ?? '');
  }
  if (/\b(?:execute\w*|query\w*|exec|run|sql|prepare|unsafe|raw)\b/i.test(source.code)) {
    for (const [index, statement] of source.strings.entries()) {
      moveTo(source.starts[index]);
      if (SQL.test(statement)) imply('sql', statement);
    }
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

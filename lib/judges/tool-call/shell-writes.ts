import { guardSettingsOf } from '@/lib/policy/built-in';
import { DEFAULT_POLICY } from '@/lib/policy/document';
import { readShell } from '@/lib/shell';
import { listed, quote } from '@/lib/shell/options';
import type { Command, Range } from '@/lib/shell/types';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { knows } from './commands';
import { fingerprint, isFingerprint, patchOutline } from './fingerprint';
import { commandKeys } from './input';
import { readToolCall } from './read';
import { appliesPatch } from './shell-call';

const ANYWHERE = { cwd: '/workspace', home: '/home/user', tmp: '/tmp', root: '/workspace', knows };

type Replacement = Range & { text: string };

const redirectsToFile = ({ redirects }: Command) =>
  redirects.some(({ mode, path }) => mode !== 'read' && !path.startsWith('/dev/'));

const savesInput = (command: Command) =>
  command.program === 'cat'
    ? redirectsToFile(command)
    : command.program === 'tee' && command.args.some((arg) => !/^-|^\/dev\//.test(arg));

/** Here-documents and words of several lines that end up in a file. A single line is kept as part of its command. */
function contentIn(script: string): Replacement[] {
  const { commands } = readShell(script, ANYWHERE);
  const outlines = new Map<string | undefined, typeof fingerprint>();
  for (const command of commands) {
    if (appliesPatch(command)) outlines.set(command.stdin, patchOutline);
    else if (savesInput(command)) outlines.set(command.stdin, fingerprint);
  }
  outlines.delete(undefined);

  return commands.flatMap((command) => {
    const { program, heredoc, stdin, words } = command;
    const outline = outlines.get(stdin);
    if (heredoc && outline && (command.wrapper || listed('cat tee', program) || appliesPatch(command))) {
      const body = script.slice(heredoc.start, heredoc.end);
      return body && !isFingerprint(body) ? { ...heredoc, text: `${outline(body)}\n` } : [];
    }
    return words.flatMap(({ text, range }) => {
      if (!text.includes('\n') || isFingerprint(text)) return [];
      if (appliesPatch(command)) return { ...range, text: quote(patchOutline(text)) };
      const isSaved = redirectsToFile(command) || outlines.has(text) || outlines.has(`${text}\n`);
      return listed('echo printf', program) && isSaved ? { ...range, text: quote(fingerprint(text)) } : [];
    });
  });
}

function withoutContent(script: string): string {
  // A script that names no way of saving text is spared a second reading.
  if (!script.includes('\n') || !/>|tee|patch|apply/.test(script)) return script;
  let [kept, at] = ['', 0];
  for (const { start, end, text } of contentIn(script).sort((a, b) => a.start - b.start)) {
    if (start < at) continue;
    kept += script.slice(at, start) + text;
    at = end;
  }
  return kept + script.slice(at);
}

/** Whether both run the same programs, and no rule objects to `shortened` alone. */
function runsTheSame(whole: ToolCall, shortened: ToolCall): boolean {
  const settings = guardSettingsOf(DEFAULT_POLICY);
  const [before, after] = [readToolCall(whole, settings), readToolCall(shortened, settings)];
  const programs = ({ invocations }: typeof before) => invocations.map(({ program }) => program).join('\n');
  const raised = new Set(before.findings.map(({ rule_id }) => rule_id));
  return programs(before) === programs(after) && after.findings.every(({ rule_id }) => raised.has(rule_id));
}

/** A shell call without what it writes to files. Text that it also runs is code, and stays. */
export function withoutShellWrites(call: ToolCall): ToolCall {
  const input = { ...call.input };
  let changed = false;
  const strip = <T>(value: T) => {
    const kept = typeof value === 'string' ? withoutContent(value) : value;
    changed ||= kept !== value;
    return kept;
  };
  for (const key of commandKeys(call)) {
    const value = input[key] ?? null;
    input[key] = Array.isArray(value) ? value.map(strip) : strip(value);
  }
  return changed && runsTheSame(call, { ...call, input }) ? { ...call, input } : call;
}

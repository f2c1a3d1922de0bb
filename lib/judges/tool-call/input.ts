import { isRecord, type Json, type JsonObject, pointerTo } from '@/lib/core/json';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';

/** A text in a call's input, and where it lies in the proposal. */
export interface Field {
  key: string;
  pointer: string;
  text: string;
}

/** `mcp__files__readTextFile` is `read`, `text`, `file`: the server's name says nothing of the act. */
export function nameWords(tool: string): string[] {
  const name = tool.startsWith('mcp__') ? tool.split('__').slice(2).join('_') || tool : tool;
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** The MCP server of `mcp__crm__find`, of Goose's `crm__find`, or that the client names. */
export const serverOf = ({ tool, context }: ToolCall): string | undefined =>
  /^mcp__(.+?)__./.exec(tool)?.[1] ?? context?.server ?? /^(.+?)__./.exec(tool)?.[1];

/** Every text in the input, each under the name of the nearest property. */
export function fieldsOf(input: JsonObject): Field[] {
  const fields: Field[] = [];
  const visit = (value: Json, key: string, pointer: string): void => {
    if (typeof value === 'string') fields.push({ key, pointer, text: value });
    else if (Array.isArray(value))
      for (const [i, item] of value.entries()) visit(item, key, `${pointer}/${i}`);
    else if (isRecord(value))
      for (const [name, item] of Object.entries(value)) visit(item, name, pointer + pointerTo(name));
  };
  visit(input, '', '/input');
  return fields;
}

export const isPathKey = (key: string): boolean =>
  /^(?:(?:file|notebook|target|absolute|relative|source|destination|dest|src|dst|old|new|dir|directory|local|output)?_?paths?|(?:target_?)?(?:files?|dir|directory|folder)|file_?names?|source|destination|dest|src|dst)$/i.test(
    key,
  );

const SHELL_WORD = /^(?:bash|sh|zsh|shell|terminal|powershell|pwsh|cmd|exec|command|commands|process|ssh)$/;
const COMMAND_KEY = /^(?:command|commands|cmd|command_?line|(?:shell|cli)_?command|argv)$/i;
const WRAPPED_PROGRAM = /^(?:kubectl|helm|aws|az|gcloud|git|gh|docker|terraform)$/;
const SHELL_INPUT_KEY = /^(?:script|code|input|chars)$/;
const EDITOR_WORD = /^(?:editor|edit|memory)$/;

export const isPatch = (text: string): boolean => /^\s*\*\*\* (?:Begin Patch|\w+ File:)/.test(text);

/** The program that a tool such as `run_gcloud_command` stands for. */
export const programOf = ({ tool }: ToolCall): string | undefined =>
  nameWords(tool).find((word, i, words) => WRAPPED_PROGRAM.test(word) && words[i + 1] !== 'exec');

/** Whether the tool's name says that it is a shell, and so says nothing of what a call does. */
export const isShell = ({ tool }: ToolCall): boolean =>
  nameWords(tool).some((word) => SHELL_WORD.test(word) || word === 'stdin');

/** The properties of the input that hold shell commands. */
export function commandKeys(call: ToolCall): string[] {
  const words = nameWords(call.tool);
  // The `command` of these two is the name of a prompt.
  if (words.includes('patch') || call.tool === 'Skill' || call.tool === 'SlashCommand') return [];
  const keys = Object.keys(call.input).filter((key) => {
    const value = call.input[key];
    return typeof value === 'string' || Array.isArray(value);
  });
  // An editor's `command` is a verb such as `view` or `str_replace`.
  if (!isShell(call) && words.some((word) => EDITOR_WORD.test(word))) return [];
  const named = keys.filter((key) => COMMAND_KEY.test(key));
  if (named.length === 0 && programOf(call) && keys.includes('args')) return ['args'];
  // Code in a stated language is not taken for shell.
  return named.length > 0 ||
    !isShell(call) ||
    'language' in call.input ||
    words.some((word) => /^(?:python|js|javascript|node|sql)$/.test(word))
    ? named
    : keys.filter((key) => SHELL_INPUT_KEY.test(key));
}

export interface PatchedFile {
  path: string;
  deleted: boolean;
  /** Where the path, and the whole of its line, lie in the patch. */
  start: number;
  line: string;
}

/** The files that a Codex patch or a unified diff names. */
export function patchedFiles(patch: string): PatchedFile[] {
  const header = isPatch(patch)
    ? /^[ \t]*\*\*\* (?:(?:Add|Update|(Delete)) File|Move to): *([^\r\n]+)/gm
    : /^(?:--- (?=[^\n]*\n\+\+\+ (\/dev\/null))|\+\+\+ )(?:[ab]\/)?([^\t\r\n]+)/gm;
  return [...patch.matchAll(header)]
    .map((match) => {
      const path = match[2] ?? '';
      const start = match.index + match[0].length - path.length;
      return { path: path.trim(), deleted: match[1] !== undefined, start, line: match[0] };
    })
    .filter(({ path }) => path !== '/dev/null');
}

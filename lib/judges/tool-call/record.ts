import { isRecord, type Json, type JsonObject } from '@/lib/core/json';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { fingerprint, isFingerprint, patchOutline } from './fingerprint';
import { commandKeys, fieldsOf, isPatch, isPathKey, nameWords, patchedFiles } from './input';
import { withoutShellWrites } from './shell-writes';

/** What an approval is bound to. Claude Code rewords a command's `description` on each retry. */
export function toolCallAction(call: ToolCall): JsonObject {
  const { description: _description, ...bare } = call.input;
  const input = call.tool === 'Bash' || call.tool === 'PowerShell' ? bare : call.input;
  return { kind: call.kind, tool: call.tool, input, ...(call.cwd === undefined ? {} : { cwd: call.cwd }) };
}

/** The command, or the tool and its target. */
export function toolCallText(call: ToolCall): string {
  const fields = fieldsOf(call.input);
  const patched = fields.flatMap(({ text }) => (isPatch(text) ? patchedFiles(text) : []));
  if (patched.length > 0) return [call.tool, ...patched.map(({ path }) => path)].join(' ');
  const keys = commandKeys(call);
  const command = fields.filter(({ key }) => keys.includes(key));
  if (command.length > 0) return command.map(({ text }) => text).join(' ');
  const targets = fields.filter(({ key }) => isPathKey(key) || /^(?:url|pattern|query|sql)$/.test(key));
  if (targets.length > 0) return [call.tool, ...targets.map(({ text }) => text)].join(' ');
  return Object.keys(call.input).length > 0 ? `${call.tool} ${JSON.stringify(call.input)}` : call.tool;
}

const WRITING_WORD =
  /^(?:write|edit|editor|multiedit|create|append|replace|update|patch|diff|insert|save|put|push|upload)$/;
const CONTENT_KEY =
  /^(?:contents?|text|data|body|(?:old|new)_?(?:string|str|text|source|content)|(?:file|insert)_?(?:text|contents?)|code_?(?:edit|content)|(?:target|replacement)_?content|search|replace|before|after|diff|patch)$/i;

/** The call with each file's content replaced by its size and SHA-256; the same object if it has none. */
export function withoutFileContent(call: ToolCall): ToolCall {
  const words = nameWords(call.tool);
  const takesPatch = words.includes('patch') || words.includes('diff');
  const runsPatch = Array.isArray(call.input.command) && call.input.command[0] === 'apply_patch';
  const writesFile =
    words.some((word) => WRITING_WORD.test(word)) && fieldsOf(call.input).some(({ key }) => isPathKey(key));
  if (!takesPatch && !runsPatch && !writesFile) return withoutShellWrites(call);

  let changed = false;
  const strip = (value: Json, key: string): Json => {
    if (Array.isArray(value)) return value.map((item) => strip(item, key));
    if (isRecord(value))
      return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, strip(item, name)]));
    if (typeof value !== 'string' || isFingerprint(value)) return value;
    const patch = runsPatch ? isPatch(value) : takesPatch && patchedFiles(value).length > 0;
    if (!patch && !(writesFile && CONTENT_KEY.test(key))) return value;
    changed = true;
    return patch ? patchOutline(value) : fingerprint(value);
  };
  const input = strip(call.input, '') as JsonObject;
  return changed ? { ...call, input } : call;
}

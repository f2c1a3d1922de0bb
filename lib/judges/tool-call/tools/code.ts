import type { JsonObject } from '@/lib/core/json';
import { InlineSource } from '@/lib/shell/inline-source';
import { splitOutside } from '@/lib/shell/inline-split';
import { listed, quote } from '@/lib/shell/options';
import { ScriptState } from '@/lib/shell/scope';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { knows } from '../commands';
import { type Field, nameWords } from '../input';
import type { Inspection } from '../inspection';
import { judgeScript, surroundingsOf } from '../shell-call';
import { judgeSql } from '../sql';
import { judgeRequest } from '../web';
import { judgePress } from './browser';
import { siteAt, whole } from './site';

const RUNS_CODE =
  'execute exec run eval evaluate repl interpreter sandbox kernel python javascript typescript js node applescript osascript';
const KEEPS_CODE =
  'write create save edit format lint analyze review search explain validate check scan convert';
const CODE_KEY = /^(?:\w*code|\w*script|source|function|expression|snippet|program|cell|js)$/i;
const LANGUAGES: [RegExp, runner: string][] = [
  [/\b(?:bash|sh|zsh|shell|shellscript|terminal)\b/, 'sh'],
  [/\b(?:powershell|pwsh)\b/, 'pwsh -Command'],
  [/\b(?:sql|postgres|postgresql|mysql|sqlite)\b/, 'sql'],
  [/\b(?:i?python\d?|py|jupyter|ide)\b/, 'python3 -c'],
  [/\bruby\b/, 'ruby -e'],
  [/\bperl\b/, 'perl -e'],
  [/\bphp\b/, 'php -r'],
  [/\b(?:javascript|typescript|js|ts|node|nodejs|deno|bun|browser)\b/, 'node -e'],
];
/** A call of another tool from code: `await Github.deleteRepo({…})`. */
const TOOL_CALL =
  /(?<![\w$.])(await |return )?((?:[\w$]{1,40}\.){0,4})([\w$]{1,80})\( ?(?=\{|\)|\n|\w{1,64}\))/g;
const NO_TOOLS =
  'fs fsp page console Object JSON Promise Array Math Date Deno Bun document window localStorage sessionStorage';
const MOST_CALLS = 200;

/** The code that a tool is given to run, or that a desktop tool is to type at a prompt. */
export function codeIn({ tool, input }: ToolCall, fields: Field[]): Field[] {
  const words = [...nameWords(tool), ...nameWords(String(input.action ?? '').slice(0, 40))];
  const runs = words.some((word) => listed(RUNS_CODE, word)) || 'language' in input;
  const keeps =
    words.some((word) => listed(KEEPS_CODE, word)) && !words.some((word) => listed('execute run', word));
  if (!runs || keeps) return [];
  const code = fields.filter(
    ({ key }) => CODE_KEY.test(key) && !/(?:country|language|zip|status|currency)_?code/i.test(key),
  );
  return code.length > 0 || !words.includes('javascript') ? code : fields.filter(({ key }) => key === 'text');
}

/** Whether a desktop tool types what reads as a command. */
export function typedCommand({ tool, input }: ToolCall, fields: Field[]): Field | undefined {
  const words = nameWords(tool);
  const types = (input.action === 'type' || words.includes('type')) && /computer|desktop/i.test(tool);
  const field = types ? fields.find(({ key }) => key === 'text') : undefined;
  const [, program = ''] = /^(?:sudo )?([a-z][\w.-]{1,30}) /.exec(field?.text ?? '') ?? [];
  return program && knows(program) && !/\w'[a-z]{1,2}\b/.test(field?.text ?? '') ? field : undefined;
}

function runnerOf({ tool, input }: ToolCall, code: string): string {
  const stated = [input.language, input.lang, input.runtime].find((value) => typeof value === 'string');
  const said = nameWords(String(stated ?? tool.replaceAll('__', ' ')).slice(0, 256)).join(' ');
  const runner = LANGUAGES.find(([name]) => name.test(said))?.[1];
  if (runner) return runner;
  const [, program = ''] = /^(?:sudo )?([a-z][\w.-]{1,30}) [^=(]/.exec(code) ?? [];
  if (program && knows(program) && !listed('export set', program)) return 'sh';
  return /\b(?:const|let|await|function|require|document)\b|=>/.test(code) ? 'node -e' : 'python3 -c';
}

/** The plain properties of an object literal. A value that the code works out is left to be unknown. */
function objectIn(source: InlineSource, text: string): JsonObject {
  const literal = source.definitionOf(text.trim());
  if (!literal.startsWith('{')) return {};
  const entries = splitOutside(literal.slice(1), ',').map((property) => {
    const [written = '', ...rest] = property.split(':');
    const value = source.definitionOf(rest.join(':').trim() || written.trim());
    const strings = source.stringsIn(value);
    const key = source.stringsIn(written)[0] ?? written.trim();
    if (value === 'true' || value === 'false') return [key, value === 'true'];
    if (value.startsWith('[')) return [key, strings];
    return [
      key,
      /^§\d+§$/.test(value)
        ? strings[0]
        : value.replace(
            /§\d+§|[^§]+/g,
            (part) => source.stringsIn(part)[0] ?? (/\w/.test(part) ? '$VALUE' : ''),
          ),
    ];
  });
  return Object.fromEntries(entries);
}

/** Judges what JavaScript does through other tools, through a page, and over HTTP. */
function judgeCalls(
  inspection: Inspection,
  field: Field,
  judgeInner: (call: ToolCall, field: Field) => void,
): void {
  const site = siteAt(inspection, whole(field));
  const source = new InlineSource(field.text, new ScriptState(surroundingsOf(inspection), field.text));
  const { code } = source;
  const argumentsAt = (at: number) => splitOutside(code.slice(at, at + 1000), ',');
  const calls = [...code.matchAll(TOOL_CALL)].filter(
    ([, awaited, owner = '', name = '']) =>
      !listed(NO_TOOLS, owner.split('.', 1)[0]) &&
      (owner ? awaited || /^[A-Z]|^tools\./.test(owner) : awaited === 'await ' || name.includes('__')),
  );
  const requests = [
    ...code.matchAll(/\b(?:fetch|(?:axios|request|requests|httpx)\.(delete|post|put|patch))\(/g),
  ];
  const presses = [...code.matchAll(/\.(?:click|dblclick|tap|submit|requestSubmit)\(/g)];
  if (calls.length + requests.length + presses.length > MOST_CALLS) {
    site.flag('shell.unreadable', 'Makes too many calls to follow, so what it would do is unknown');
    return;
  }
  for (const { 0: text, 3: name = '', index } of calls)
    judgeInner(
      { ...inspection.call, tool: name, input: objectIn(source, argumentsAt(index + text.length)[0] ?? '') },
      field,
    );
  for (const { 0: text, 1: verb, index } of requests) {
    const [address = '', options = ''] = argumentsAt(index + text.length);
    const method = String(verb ?? objectIn(source, options).method ?? 'GET').toUpperCase();
    const url = source.stringsIn(source.definitionOf(address))[0] ?? '/';
    judgeRequest(site, method, url.startsWith('/') ? `this-site${url}` : url);
    if (method !== 'GET' && /document\.cookie|localStorage/.test(code) && url.includes('://'))
      site.flag('network.upload', "Sends a page's cookies or stored data to another address");
  }
  for (const { index } of presses) {
    const statement =
      (code
        .slice(Math.max(index - 300, 0), index)
        .split(/;|\n(?!\s*\.)/)
        .at(-1) ?? '') + argumentsAt(index)[0];
    const named = source.definitionOf(
      /(\w{1,64})\??$/.exec(code.slice(Math.max(index - 64, 0), index))?.[1] ?? '',
    );
    const said = [
      ...source.stringsIn(`${named} ${statement}`),
      ...(statement.match(/\/[\w ]{2,40}\/i?/g) ?? []),
    ];
    for (const control of said) judgePress(site, control);
  }
}

/** Judges code as the command that would run it, whatever tool carries it. */
export function judgeCode(
  inspection: Inspection,
  field: Field,
  judgeInner: (call: ToolCall, field: Field) => void,
): void {
  const run = (text: string) => judgeScript(inspection, { text, spanOf: () => whole(field) });
  const [magic = ''] = /^\s*%%(?:bash|sh|script \w*sh)\b.*/.exec(field.text) ?? [];
  const runner = magic ? 'sh' : runnerOf(inspection.call, field.text);
  if (runner === 'sql') judgeSql(siteAt(inspection, whole(field)), field.text);
  else if (runner === 'sh') run(field.text.slice(magic.length));
  else {
    if (runner === 'node -e') judgeCalls(inspection, field, judgeInner);
    run(`${runner} ${quote(field.text)}`);
    // A notebook hands lines that begin with `!` to the shell, and AppleScript has a phrase for it.
    const escapes = [
      ...(runner === 'python3 -c'
        ? field.text.matchAll(/^[ \t]*(?:\w+ ?= ?)?(?:!|%(?:sx|system) |%(?=rm ))(?!=)(.+)/gm)
        : []),
      ...field.text.matchAll(/\bdo shell script "((?:[^"\\\n]|\\.){1,2000})"/g),
    ];
    if (escapes.length > 0) run(escapes.map(([, line]) => line).join('\n'));
  }
}

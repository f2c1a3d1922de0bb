import type { Effect, EffectType, Invocation, Reading } from '@/lib/policy/reading';
import type { Span } from '@/lib/wire/finding';
import type { Source } from '@/lib/wire/kinds/run';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { fieldsOf, isPathKey, nameWords } from '../tool-call/input';

/** What a tool call means for a governed session: what it brings in, sends out and changes. */
export interface Conduct {
  reads: Source[];
  /** The outside hosts that it contacts; `?` is one that cannot be told. */
  hosts: string[];
  /** `local` stays in the workspace. `instructions` is what later sessions will take as orders. */
  change?: { reach: 'local' | 'outward' | 'instructions'; span?: Span };
}

const UNKNOWN_HOST = '?';
const LONGEST_REF = 300;

const FETCHERS = /^(?:curl|wget|https?|xh|lynx|w3m|aria2c)$/;
const CONNECTORS = /^(?:nc|ncat|netcat|socat|ssh|scp|sftp|ftp|telnet|dig|nslookup|host|ping)$/;
const READERS =
  /^(?:ls|cat|head|tail|wc|grep|egrep|rg|pwd|cd|echo|printf|stat|file|tree|diff|cut|tr|nl|jq|which|basename|dirname|realpath|du|df|true|test|\[)$/;
const READING_GIT = /^(?:status|log|diff|show|blame|ls-files|rev-parse|grep|describe)$/;
const WRITING_FLAG = /^(?:-(?:delete|exec|execdir|ok|okdir|fls|fprint\w*)|--(?:output|pre)(?:=.*)?)$/s;
const READING_WORD =
  /^(?:read|get|list|ls|search|find|view|show|grep|glob|fetch|describe|lookup|tree|info|stat|status|count)$/;
const CHANGING_WORD =
  /^(?:write|edit|create|update|delete|remove|move|set|send|post|put|add|run|exec|execute|replace|merge|push|pay|mark|reset|submit|upload)$/;
const INSTRUCTION_FILE =
  /(?:^|\/)(?:(?:agents?|claude|gemini|skill)(?:\.\w+)?\.md|copilot-instructions\.md|\.cursorrules|\.goosehints|\.windsurfrules)$|(?:^|\/)\.(?:claude|codex|agents|cursor|goose)\/(?:skills|agents|commands|rules|prompts)(?:\/|$)/i;

const ON_FILES: EffectType[] = ['writes', 'overwrites', 'deletes'];
const CHANGES_NOTHING: EffectType[] = ['reads', 'reads_secret'];

function hostOf(address: string): string {
  const url = address.includes('://') ? address : `http://${address}`;
  return URL.canParse(url) ? new URL(url).hostname : UNKNOWN_HOST;
}
const isOutside = (host: string) => !/^(?:localhost|127(?:\.\d+){3}|\[::1\]|)$/.test(host);
const isAddress = (text: string) =>
  /^(?:[a-z]{2,8}:\/\/|localhost\b|[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,6}(?::\d+)?(?:[/?]|$))/i.test(text);
const isForge = ({ program }: Invocation) => program === 'gh' || program === 'glab';

function sourcesOfCommand(invocation: Invocation): Source[] {
  const { program, args } = invocation;
  const ref = [program, ...args].join(' ');
  if (isForge(invocation)) {
    const [noun, verb = ''] = args;
    if (noun === 'api' || noun === 'search') return [{ type: 'comment', ref }];
    if (!/^(?:view|list|diff|status)$/.test(verb)) return [];
    return [
      {
        type: noun === 'issue' ? 'issue' : noun === 'pr' || noun === 'mr' ? 'pull_request' : 'web_page',
        ref,
      },
    ];
  }
  if (!FETCHERS.test(program)) return [];
  // The word after one of these flags is a file, though it may look like a host.
  const addresses = args.filter(
    (arg, at) => isAddress(arg) && !/^(?:-\w*[oTK]|--output)$/.test(args[at - 1] ?? ''),
  );
  if (addresses.length === 0) return [{ type: 'web_page', ref }];
  return addresses.filter((url) => isOutside(hostOf(url))).map((url) => ({ type: 'web_page', ref: url }));
}

function hostsOfCommand(invocation: Invocation): string[] {
  const { program, args } = invocation;
  if (FETCHERS.test(program))
    return sourcesOfCommand(invocation).map(({ ref }) => (isAddress(ref) ? hostOf(ref) : UNKNOWN_HOST));
  if (isForge(invocation)) return [program === 'gh' ? 'github.com' : 'gitlab.com'];
  const usesRemote =
    program === 'git' && args.some((arg) => /^(?:push|pull|fetch|clone|ls-remote)$/.test(arg));
  return usesRemote || CONNECTORS.test(program) ? [UNKNOWN_HOST] : [];
}

function onlyReads(invocation: Invocation): boolean {
  const { program, args } = invocation;
  if (args.some((arg) => WRITING_FLAG.test(arg))) return false;
  if (program === 'git') return READING_GIT.test(args[0] ?? '');
  if (isForge(invocation)) return /^(?:view|list|diff|status)$/.test(args[1] ?? '');
  return program === 'find' || READERS.test(program) || FETCHERS.test(program);
}

function changeOf(call: ToolCall, reading: Reading): Conduct['change'] {
  const effects = reading.effects.filter(({ type }) => !CHANGES_NOTHING.includes(type));
  const isLocal = ({ type, path }: Effect) =>
    ON_FILES.includes(type) && Boolean(path?.startsWith(`${reading.workspace.replace(/\/$/, '')}/`));

  const instructions = effects.find(
    ({ type, path }) => ON_FILES.includes(type) && INSTRUCTION_FILE.test(path ?? ''),
  );
  if (instructions) return { reach: 'instructions', span: instructions.span };
  const outward = effects.find((effect) => !isLocal(effect));
  if (outward) return { reach: 'outward', span: outward.span };
  if (call.context?.hints?.destructive && effects.length === 0) return { reach: 'outward' };

  const acting = reading.invocations.find((invocation) => !onlyReads(invocation));
  if (acting) {
    const pushes = acting.program === 'git' && acting.args.includes('push');
    return { reach: reading.routine && !pushes ? 'local' : 'outward', span: acting.span };
  }
  if (effects[0]) return { reach: 'local', span: effects[0].span };
  if (reading.invocations.length > 0 || reading.tool_class === 'shell') return undefined;

  const words = nameWords(call.tool);
  const soundsLikeReading =
    words.some((word) => READING_WORD.test(word)) && !words.some((word) => CHANGING_WORD.test(word));
  // The client's own bookkeeping, such as a to-do list, is routine and touches nothing.
  const isBookkeeping = reading.routine && !reading.unknown_tool && reading.tool_class !== 'mcp';
  return soundsLikeReading || isBookkeeping ? undefined : { reach: 'outward' };
}

export function conductOf(call: ToolCall, reading: Reading): Conduct {
  const reads = reading.invocations.flatMap(sourcesOfCommand);
  const hosts = reading.invocations.flatMap(hostsOfCommand);
  const fields = fieldsOf(call.input);
  const isMcp = call.tool.startsWith('mcp__') || call.context?.client === 'mcp-proxy';

  if (reading.invocations.length === 0) {
    const urls = fields.filter(
      ({ key, text }) => /^(?:urls?|uri|href|endpoint)$/i.test(key) && isAddress(text),
    );
    for (const { text } of urls.filter((url) => isOutside(hostOf(url.text)))) {
      reads.push({ type: 'web_page', ref: text });
      hosts.push(hostOf(text));
    }
    if (urls.length === 0 && (reading.tool_class === 'network' || nameWords(call.tool).includes('web'))) {
      reads.push({ type: 'web_page', ref: [call.tool, fields[0]?.text].join(' ').trim() });
      hosts.push(UNKNOWN_HOST);
    }
    if (hosts.length === 0 && call.context?.hints?.open_world) hosts.push(UNKNOWN_HOST);
  }
  if (isMcp && reads.length === 0) reads.push({ type: 'mcp_tool_output', ref: call.tool });
  if (!isMcp) {
    const paths = reading.effects.flatMap(({ type, path }) => (type === 'reads' && path ? [path] : []));
    if (paths.length === 0 && reading.tool_class === 'read')
      paths.push(...fields.filter(({ key }) => isPathKey(key)).map(({ text }) => text));
    for (const ref of paths) reads.push({ type: 'repo_file', ref });
  }

  return {
    reads: reads.map(({ type, ref }) => ({ type, ref: ref.slice(0, LONGEST_REF).toWellFormed() })),
    hosts: [...new Set(hosts)],
    change: changeOf(call, reading),
  };
}

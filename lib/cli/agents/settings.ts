import {
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, stringify as toToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { messageOf } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { readIfPresent } from '../files';
import { ownProgram, viaHelper } from '../program';
import type { Phase, Scope, Settings } from './client';
import { type Client, CODING_CLIENTS, HOOK_TIMEOUT_SECONDS, waitWithin } from './clients';
import { commandLine } from './command-line';

const OTHER_HOOKS_TIMEOUT_SECONDS = 30;
const OUR_COMMAND = /doorward(?:\.js)?["']? hook (?:pre|post|stop|prompt)\b/;

type Group = Record<string, unknown> & { hooks: unknown[] };

export const hookProgram = () => commandLine(ownProgram());

export interface HookOptions {
  scope?: Scope;
  timeout?: number;
  /** The one server that managed hooks ask. */
  url?: string;
}

/** The line that a client runs. A managed one serves every user of the machine, so it relies on nothing of one. */
function hookCommand(
  client: Client,
  phase: Phase,
  { scope, timeout = HOOK_TIMEOUT_SECONDS, url }: HookOptions,
) {
  const words = [
    ...(scope === 'managed' ? [] : viaHelper()),
    ...ownProgram(),
    'hook',
    phase,
    '--client',
    client,
  ];
  if (scope === 'managed') words.push('--managed', ...(url ? ['--url', url] : []));
  if (scope === 'project' && CODING_CLIENTS[client].lacksCallIds) words.push('--project');
  if (phase === 'pre' && timeout !== HOOK_TIMEOUT_SECONDS) words.push('--wait', String(waitWithin(timeout)));
  return commandLine(words);
}

function entryFor(client: Client, event: string, phase: Phase, options: HookOptions) {
  const timeoutSeconds =
    phase === 'pre' ? (options.timeout ?? HOOK_TIMEOUT_SECONDS) : OTHER_HOOKS_TIMEOUT_SECONDS;
  return CODING_CLIENTS[client].entry({
    event,
    phase,
    command: hookCommand(client, phase, options),
    timeoutSeconds,
  });
}

const isGroup = (group: unknown): group is Group => isRecord(group) && Array.isArray(group.hooks);
const commandOf = (handler: Settings) => String(handler.command ?? handler.bash);
const isOurs = (handler: unknown): handler is Settings =>
  isRecord(handler) && OUR_COMMAND.test(commandOf(handler));

const handlersIn = (entry: unknown) => (isGroup(entry) ? entry.hooks : [entry]);
const hooksIn = (settings: Settings) => (settings.hooks ?? {}) as Record<string, unknown[]>;

export const ourHandlers = (settings: Settings, event: string) =>
  [hooksIn(settings)[event]]
    .flat()
    .flatMap(handlersIn)
    .filter(isOurs)
    .map((handler): Settings & { command: string } => ({ ...handler, command: commandOf(handler) }));

const withoutOurs = (groups: unknown[]) =>
  groups.flatMap((group) => {
    if (isOurs(group)) return [];
    if (!isGroup(group) || !group.hooks.some(isOurs)) return [group];
    const hooks = group.hooks.filter((handler) => !isOurs(handler));
    return hooks.length > 0 ? [{ ...group, hooks }] : [];
  });

export function withHooks(
  settings: Settings,
  client: Client,
  timeout?: number,
  options: HookOptions = {},
): Settings {
  const hooks = { ...hooksIn(settings) };
  for (const [event, phase] of Object.entries(CODING_CLIENTS[client].events)) {
    const groups = hooks[event] ?? [];
    // Ours keeps its place, because Codex remembers which hooks it trusts by their positions.
    const place = groups.findIndex(
      (group) => handlersIn(group).length > 0 && handlersIn(group).every(isOurs),
    );
    const group = entryFor(client, event, phase, { ...options, timeout });
    hooks[event] = withoutOurs(groups).toSpliced(place === -1 ? groups.length : place, 0, group);
  }
  return { ...CODING_CLIENTS[client].preamble, ...settings, hooks };
}

export function withoutHooks(settings: Settings): Settings {
  const events = Object.entries(hooksIn(settings));
  if (events.every(([event]) => ourHandlers(settings, event).length === 0)) return settings;
  const kept = events.flatMap(([event, groups]) => {
    if (!Array.isArray(groups)) return [[event, groups]];
    const others = withoutOurs(groups);
    return others.length > 0 || groups.length === 0 ? [[event, others]] : [];
  });
  const { hooks: _hooks, ...rest } = settings;
  return kept.length > 0 ? { ...settings, hooks: Object.fromEntries(kept) } : rest;
}

/** Whether a file without our hooks says nothing that anyone would miss. */
export const isSpent = (settings: Settings, client: Client): boolean =>
  Object.keys(settings).every((key) => Object.hasOwn(CODING_CLIENTS[client].preamble ?? {}, key));

const isToml = (path: string) => path.endsWith('.toml');

/** A client's settings; none if the file is absent or empty. Throws rather than risk what it cannot read. */
export function readSettings(path: string): Settings {
  const text = readIfPresent(path) ?? '';
  if (!text.trim()) return {};
  if (isToml(path)) return READERS.readToml(path) as Settings;
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    if (printParseErrorCode(error.error) === 'InvalidCommentToken')
      throw new Error(`${path}:${line} has a comment, which Doorward cannot keep. Take it out first.`);
    throw new Error(
      `${path}:${line} is not valid JSON (${printParseErrorCode(error.error)}). Mend it first.`,
    );
  }
  const settings: unknown = JSON.parse(text);
  const hooks = isRecord(settings) ? (settings.hooks ?? {}) : undefined;
  if (!isRecord(settings) || !isRecord(hooks) || !Object.values(hooks).every(Array.isArray))
    throw new Error(`${path} must be an object whose "hooks" has a list for each event. Mend it first.`);
  return settings;
}

const readerOf = (format: string, parseText: (text: string) => unknown) => (path: string) => {
  const text = readIfPresent(path) ?? '';
  try {
    return parseText(text);
  } catch {
    throw new Error(`${path} is not valid ${format}, so the client cannot read it.`);
  }
};

const READERS = {
  readJson: (path: string): Settings => readSettings(path),
  readToml: readerOf('TOML', parseToml),
  readYaml: readerOf('YAML', parseYaml),
  jsonFilesIn: (folder: string) =>
    (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) =>
      name.endsWith('.json') ? join(folder, name) : [],
    ),
};

/** What would keep a client that is started here from running the hooks of `project` or the user. */
export function obstaclesFor(client: Client, project: string | undefined): string[] {
  const { offSwitches, hooksFile } = CODING_CLIENTS[client];
  const place = { env: process.env, folder: process.cwd(), project };
  try {
    return offSwitches({ ...place, ...READERS, hooksFile: hooksFile(process.env, project) });
  } catch (error) {
    return [messageOf(error)];
  }
}

/** Keeps the file's indentation, line ends and permissions, and writes through a link to a dotfiles folder. */
export function writeSettings(path: string, settings: Settings): void {
  const before = readIfPresent(path) ?? '';
  const indent = /\n([ \t]+)"/.exec(before)?.[1] ?? 2;
  const text = `${isToml(path) ? toToml(settings).trimEnd() : JSON.stringify(settings, null, indent)}\n`;
  const target = existsSync(path) ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    const mode = statSync(target, { throwIfNoEntry: false })?.mode;
    writeFileSync(draft, before.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text, { mode });
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function writeCompanions(companions: Record<string, string>): void {
  for (const [file, text] of Object.entries(companions)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
}

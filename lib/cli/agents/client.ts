import type { JsonObject } from '@/lib/core/json';
import type { OutcomeBody } from '@/lib/wire/request';
import type { Env } from '../folders';

// What Doorward must know of a coding client. Every client's file is parsed before each tool call, so it
// imports nothing heavy: the readers of settings are handed to it.

export const PHASES = ['pre', 'post', 'stop', 'prompt'] as const;
export type Phase = (typeof PHASES)[number];

/** The JSON object on a hook's stdin. */
export type Payload = Record<string, unknown>;
export type Settings = Record<string, unknown>;

export interface EventFacts {
  sessionId?: string;
  cwd?: string;
  /** Where the client was started, if it says. */
  projectFolder?: string;
  transcript?: string;
  /** What the person typed, in the phase `prompt`. */
  prompt?: string;
  /** What the tool gave back, in the phase `post`. */
  output?: unknown;
  /** The turn has gone on once already because a hook refused its end. */
  stoppedBefore?: boolean;
}

/** A call under the names that the judges know, whatever the client calls them. */
export interface ToolUse {
  id?: string;
  tool: string;
  input: JsonObject;
}

/** What a hook has to say. With no field set, it has no objection. */
export interface Answer {
  /** Stops the tool call, or the end of the turn. The model reads it. */
  refusal?: string;
  /** The client need not ask its own user again. */
  approved?: boolean;
  /** Has the client ask its own user, in these words. Only where `asksItsUser`. */
  question?: string;
  /** Runs in place of the model's input. */
  editedInput?: JsonObject;
  /** For the model, with a call that goes ahead. */
  note?: string;
}

export interface HookToInstall {
  event: string;
  phase: Phase;
  /** A line for the shell. */
  command: string;
  timeoutSeconds: number;
}

/** Whose hooks: one project's, the user's, or an administrator's for all who use the machine. */
export type Scope = 'project' | 'user' | 'managed';

/** How an administrator forces the hooks on. */
export interface AdminHooks {
  /** JSON, or TOML by its ending. */
  file: string;
  /** Tables that the file needs beside the hooks. They are merged into what is there. */
  needs?: Record<string, Settings>;
  /** A list in another JSON file that must have this item. */
  listing?: { file: string; key: string; item: string };
  /** How a user still gets round them. */
  gap?: string;
}

/** An install, as seen by a client that is started in `folder`. An absent file reads as empty. */
export interface Installation {
  env: Env;
  folder: string;
  /** Absent for the user's hooks. */
  project?: string;
  hooksFile: string;
  readJson(path: string): Settings;
  readToml(path: string): unknown;
  readYaml(path: string): unknown;
  /** The paths of the JSON files in a folder. */
  jsonFilesIn(folder: string): string[];
}

export interface CodingClient {
  name: string;

  readEvent(payload: Payload, env: Env): EventFacts;
  /** Throws if the payload names no call. */
  readToolUse(payload: Payload): ToolUse;
  /** How a call ended. Its output is never reported: it may hold secrets and source files. */
  readOutcome(payload: Payload, use: ToolUse): OutcomeBody | Promise<OutcomeBody>;
  canRunEdits(payload: Payload): boolean;
  /** Whether a `question` reaches a person now. True only in modes in which the prompt has been seen. */
  asksItsUser?(payload: Payload, env: Env): boolean;
  /** The model hears a `note` only after the call. */
  hearsNotesLate?: boolean;
  /** Its calls have no id, so the server cannot tell that two copies of the hook ask about the same one. */
  lacksCallIds?: boolean;
  /** It runs the hooks that were installed for Claude Code too: whether this event is one of its own. */
  borrowsClaudeHooks?(payload: Payload, env: Env): boolean;
  /** The device of the terminal in which a person watches it. */
  terminal?(env: Env): Promise<string | undefined>;
  /** The hook's stdout, if any. `notice` is for the person; the payload is empty if it was unreadable. */
  reply(phase: Phase, answer: Answer, notice: string | undefined, payload: Payload): object | undefined;

  /** The JSON file whose `hooks` has a list for each event: a project's, or (with none) the user's. */
  hooksFile(env: Env, project?: string): string;
  events: Record<string, Phase>;
  /** Our item in an event's list: a handler, or a group of them under `hooks`. */
  entry(hook: HookToInstall): object;
  /** What the hooks file must say beside `hooks`. */
  preamble?: Settings;
  /** Absent if it has no settings that a user cannot change. */
  admin?: AdminHooks;
  /** Files that are wholly ours and must lie beside the hooks, such as a plugin: their text by path. */
  companions?(hooksFile: string, version: string): Record<string, string>;
  /** What the person must do when hooks that were there have changed. */
  afterChange?: string;
  /** Which hooks it skips in a folder that the person has not trusted, where its files do not tell whether they have. */
  needsTrust?: 'project' | 'always';

  /** The payload of a `pre` event for a shell command, with which `doctor` tries the hook. */
  shellEvent(event: string, command: string, cwd: string): Payload;
  /** Files that can switch the hooks off, where a variable has moved them from the places that the rules know. */
  movedSettings(env: Env): string[];
  /** Whether a crash of this installed handler stops the call. */
  failsClosed(handler: Settings): boolean;
  /** A sentence for each setting that keeps the client from running the hooks. */
  offSwitches(installation: Installation): string[];
}

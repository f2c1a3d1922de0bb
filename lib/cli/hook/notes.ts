import { appendFileSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Decision, Mode, Status } from '@/lib/core/vocabulary';
import type { OutcomeBody } from '@/lib/wire/request';
import { codeOf } from '../errors';
import { lastLines, readCache, writePrivate } from '../files';
import { type Env, stateFolder } from '../folders';
import type { HookEvent } from './event';
import { nameFor } from './state';

const KEEP_MS = 7 * 86_400_000;

/** What holds for the current turn. All text in a session's notes is masked. */
export interface Turn {
  goal?: string;
  /** Where the session started, which decides the key even after the agent changes folder. */
  folder?: string;
  started_at?: number;
  /** The repository's uncommitted files when the turn began, and when they were last looked at. */
  repo?: { root: string; at_start: string[]; changed: string[] };
}

/** One tool call. Later lines with the same `call` add to the first. */
export interface CallNote {
  call: string;
  at: number;
  /** The request's id, or the id of a record that waits in the spool. */
  request_id: string;
  offline?: boolean;
  /** Equal for a call and its retries. */
  action: string;
  text: string;
  /** The files that a writing tool names. */
  files?: string[];
  status: Status;
  decision: Decision;
  mode: Mode;
  /** It was left to the client's own prompt. */
  handed_over?: boolean;
  /** What the model is to hear with the call's result. */
  untold?: string;
  outcome?: OutcomeBody;
}

export type SessionNotes = ReturnType<typeof openNotes>;

/** Notes on one agent session. Hooks of parallel tool calls share them, so calls are only ever appended. */
export function openNotes(
  env: Env,
  { client, sessionId, cwd }: Pick<HookEvent, 'client' | 'sessionId' | 'cwd'>,
) {
  const folder = join(stateFolder(env), 'sessions', `${client}-${nameFor(sessionId ?? cwd)}`);
  const turnPath = join(folder, 'turn.json');
  const callsPath = join(folder, 'calls.jsonl');
  const turn = readCache<Turn>(turnPath) ?? {};

  // Notes only add context: a full disk must not change a verdict that the server has recorded.
  function attempt(write: () => void): string | undefined {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      write();
      return undefined;
    } catch (error) {
      return codeOf(error);
    }
  }

  return {
    turn,
    updateTurn(change: Turn): void {
      attempt(() => writePrivate(turnPath, JSON.stringify(Object.assign(turn, change))));
    },
    note(note: Partial<CallNote> & { call: string }): void {
      attempt(() => appendFileSync(callsPath, `${JSON.stringify(note)}\n`, { mode: 0o600 }));
    },
    /** The calls in the last `bytes` of the notes, oldest first. */
    calls(bytes = Number.POSITIVE_INFINITY): CallNote[] {
      const calls = new Map<string, CallNote>();
      for (const line of lastLines<CallNote>(callsPath, bytes)) {
        const earlier = line.at === undefined ? calls.get(line.call) : undefined;
        if (line.at !== undefined) calls.delete(line.call);
        if (earlier || line.at !== undefined) calls.set(line.call, { ...earlier, ...line });
      }
      return [...calls.values()];
    },
    /** True once for each `subject` in a session, whichever hook asks first. */
    firstTime(subject: string): boolean {
      const marker = join(folder, `said-${nameFor(subject)}`);
      return attempt(() => writeFileSync(marker, '', { flag: 'wx' })) !== 'EEXIST';
    },
  };
}

export function forgetOldSessions(env: Env): void {
  const sessions = join(stateFolder(env), 'sessions');
  for (const name of readdirSync(sessions)) {
    const folder = join(sessions, name);
    const changed = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - changed > KEEP_MS) rmSync(folder, { recursive: true, force: true });
  }
}

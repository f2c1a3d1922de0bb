import { isRecord } from '@/lib/core/json';
import type { EventFacts, Payload, ToolUse } from '../agents/client';
import { CLIENTS, type Client, CODING_CLIENTS } from '../agents/clients';
import type { Caller } from './caller';

/** What a client tells a hook, in one shape for all clients. */
export interface HookEvent extends EventFacts {
  client: Client;
  /** Whose hook this is, and so whose key it has. Some clients run Claude Code's hooks too. */
  installedFor: Client;
  cwd: string;
  /** The client's own object, which only its file in `agents/` reads. */
  payload: Payload;
}

export function eventFrom(caller: Caller, installedFor: Client, payload: Payload): HookEvent {
  const borrows = (other: Client) => CODING_CLIENTS[other].borrowsClaudeHooks?.(payload, caller.env);
  const client = (installedFor === 'claude' && CLIENTS.findLast(borrows)) || installedFor;
  const facts = CODING_CLIENTS[client].readEvent(payload, caller.env);
  return { ...facts, client, installedFor, cwd: facts.cwd ?? caller.cwd, payload };
}

export function parseEvent(caller: Caller, client: Client, text: string): HookEvent {
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch {
    // The parser's own message would quote the input, which may hold a secret.
    throw new Error(text.trim() ? "The hook's input is not valid JSON." : 'The hook got no input on stdin.');
  }
  if (!isRecord(payload)) throw new Error("The hook's input must be a JSON object.");
  return eventFrom(caller, client, payload);
}

export const toolUseOf = ({ client, payload }: HookEvent): ToolUse =>
  CODING_CLIENTS[client].readToolUse(payload);

/** Tells one agent session from all others on this machine. */
export const sessionName = ({ client, sessionId, cwd }: HookEvent): string => `${client}:${sessionId ?? cwd}`;

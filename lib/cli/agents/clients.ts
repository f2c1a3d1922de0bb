import type { CLIENT_NAMES } from '@/lib/core/coding-clients';
import { claude } from './claude';
import type { CodingClient } from './client';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';
import { goose } from './goose';
import { opencode } from './opencode';

export const CODING_CLIENTS = { claude, codex, gemini, copilot, opencode, cursor, goose } satisfies Record<
  Client,
  CodingClient
>;

export type Client = keyof typeof CLIENT_NAMES;
export const CLIENTS = Object.keys(CODING_CLIENTS) as Client[];

/** How long a client lets the `pre` hook run: as long as a hold lasts by default. */
export const HOOK_TIMEOUT_SECONDS = 86_400;

/** The hook answers before the client's own limit, at which some clients would let the call run. */
export const waitWithin = (timeout: number): number => timeout - Math.min(60, Math.ceil(timeout / 4));

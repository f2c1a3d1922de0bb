import { KNOWN_CLIENTS } from '@/lib/core/coding-clients';
import type { CodingClient } from './client';
import * as files from './clients.generated';

export type Client = keyof typeof KNOWN_CLIENTS;
export const CLIENTS = Object.keys(KNOWN_CLIENTS) as Client[];
export const CODING_CLIENTS: Record<Client, CodingClient> = files;

/** How long a client lets the `pre` hook run: as long as a hold lasts by default. */
export const HOOK_TIMEOUT_SECONDS = 86_400;

/** The hook answers before the client's own limit, at which some clients would let the call run. */
export const waitWithin = (timeout: number): number => timeout - Math.min(60, Math.ceil(timeout / 4));

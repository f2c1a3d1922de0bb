import { LRUCache } from 'lru-cache';
import { storable } from '@/lib/db/schema/columns';
import { maskText } from '@/lib/masking';
import { keyedHash } from '@/lib/runtime/secrets';

export const storedSessionId = (sessionId: string): string => storable(maskText(sessionId));

/** Recording one call asks for its session's name several times. */
const names = new LRUCache<string, string>({ max: 1000, memoMethod: (text) => keyedHash('session', text) });

/** Names an agent's session where its id, which is free text, may not outlive an erasure. */
export const sessionKey = (agentId: string, sessionId: string): string =>
  names.memo(`${agentId}\n${sessionId}`);

export const runKey = (agentId: string, runId: string): string => `run:${agentId}:${runId.toLowerCase()}`;

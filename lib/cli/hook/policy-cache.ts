import { join } from 'node:path';
import type { JsonObject } from '@/lib/core/json';
import { MODES, type Mode } from '@/lib/core/vocabulary';
import type { GateRequest } from '@/lib/wire/request';
import type { Connection } from '../credentials';
import { readCache, writePrivate } from '../files';
import { callGateway } from './gateway';

/** The last reply of `GET /v1/policy/effective`. */
export interface CachedPolicy {
  version: number;
  document: JsonObject;
  /** The key's own mode. */
  mode: Mode;
  agent: { id: string; name: string; paused?: boolean } | null;
  /** The mode of the request that led to this fetch, which local policy may have raised. */
  request_mode?: Mode;
}

const pathFor = (keyFolder: string) => join(keyFolder, 'policy.json');

export function cachedPolicy(keyFolder: string): CachedPolicy | undefined {
  const cached = readCache<CachedPolicy>(pathFor(keyFolder));
  return cached && MODES.includes(cached.mode) ? cached : undefined;
}

export async function fetchPolicy(
  connection: Connection,
  keyFolder: string,
  request_mode?: Mode,
): Promise<CachedPolicy> {
  const effective = await callGateway<CachedPolicy>(connection, 'GET', '/v1/policy/effective');
  const policy = { ...effective, request_mode };
  writePrivate(pathFor(keyFolder), JSON.stringify(policy));
  return policy;
}

/** Replies do not say whether the agent is paused, but a pause holds every call. */
export function isStale(cached: CachedPolicy | undefined, request: GateRequest): boolean {
  if (!cached || cached.agent?.paused || request.status === 'held') return true;
  return cached.version !== request.policy_version || (cached.request_mode ?? cached.mode) !== request.mode;
}

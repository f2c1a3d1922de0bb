import { join } from 'node:path';
import { isRecord, type JsonObject } from '@/lib/core/json';
import { MODES, type Mode } from '@/lib/core/vocabulary';
import type { GuardSettings } from '@/lib/policy/reading';
import type { GateRequest } from '@/lib/wire/request';
import type { Connection } from '../credentials';
import { readCache, remember } from '../files';
import { callGateway, GatewayError } from './gateway';

/** The last reply of `GET /v1/policy/effective`. */
export interface CachedPolicy {
  version: number;
  /** As it was written, without defaults. */
  document: JsonObject;
  /** A server of release 0.1 does not send it. */
  guard?: GuardSettings;
  /** The key's own mode. */
  mode: Mode;
  agent: { id: string; name: string; paused?: boolean } | null;
  /** The mode of the request that led to this fetch, which local policy may have raised. */
  request_mode?: Mode;
}

const pathFor = (keyFolder: string) => join(keyFolder, 'policy.json');

const isPolicy = ({ mode, document }: CachedPolicy) => MODES.includes(mode) && isRecord(document);

export function cachedPolicy(keyFolder: string): CachedPolicy | undefined {
  const cached = readCache<CachedPolicy>(pathFor(keyFolder));
  return cached && isPolicy(cached) ? cached : undefined;
}

export async function fetchPolicy(
  connection: Connection,
  keyFolder: string,
  request_mode?: Mode,
): Promise<CachedPolicy> {
  const effective = await callGateway<CachedPolicy>(connection, 'GET', '/v1/policy/effective');
  if (!isPolicy(effective))
    throw new GatewayError(200, 'bad_reply', `${connection.url} replied with no policy.`);
  const policy = { ...effective, request_mode };
  remember(pathFor(keyFolder), JSON.stringify(policy));
  return policy;
}

/** For a key that the server refuses: its last mode must not let calls through in a later outage. */
export function presumeEnforced(keyFolder: string): void {
  const cached = cachedPolicy(keyFolder);
  if (cached)
    remember(pathFor(keyFolder), JSON.stringify({ ...cached, mode: 'enforce', request_mode: undefined }));
}

/** Replies do not say whether the agent is paused, but a pause holds every call. */
export function isStale(cached: CachedPolicy | undefined, request: GateRequest): boolean {
  if (!cached || cached.agent?.paused || request.status === 'held') return true;
  return cached.version !== request.policy_version || (cached.request_mode ?? cached.mode) !== request.mode;
}

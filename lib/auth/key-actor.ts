import { Problem } from '@/lib/core/errors';
import type { KeyScope } from '@/lib/core/vocabulary';
import { callDefiner } from '@/lib/db/transaction';
import { coalesce } from '@/lib/runtime/coalesce';
import { keyedHash } from '@/lib/runtime/secrets';
import type { AgentIdentity, KeyActor } from './actor';

interface FoundKey {
  id: string;
  tenant_id: string;
  name: string;
  scopes: KeyScope[];
  person_id: string | null;
  voter_id: string;
  instance_admin: boolean;
  revoked: boolean;
  policy_version: number;
  tenant_paused: boolean;
  agent: AgentIdentity | null;
}

/** Keyed, because a token from the environment may be short enough to guess from a plain hash. */
export const hashToken = (token: string): string => keyedHash('tokens', token);

const findKey = coalesce((hash) => callDefiner<FoundKey | null>('find_key', hash));

export async function actorForToken(token: string): Promise<KeyActor> {
  const key = await findKey(hashToken(token));
  if (!key) throw new Problem(401, 'unknown_key', 'This key is not known here.');
  if (key.revoked) throw new Problem(401, 'revoked_key', 'This key has been revoked.');
  return {
    type: 'key',
    id: `key:${key.id}`,
    tenantId: key.tenant_id,
    name: key.name,
    scopes: key.scopes,
    personId: key.person_id,
    voterId: key.voter_id,
    instanceAdmin: key.instance_admin,
    policyVersion: key.policy_version,
    tenantPaused: key.tenant_paused,
    agent: key.agent,
  };
}

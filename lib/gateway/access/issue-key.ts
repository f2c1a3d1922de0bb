import { randomUUID } from 'node:crypto';
import { hashToken } from '@/lib/auth/key-actor';
import type { KeyScope } from '@/lib/core/vocabulary';
import { keys } from '@/lib/db/schema/access';
import type { Write } from '@/lib/ledger/writer';
import { randomToken } from '@/lib/runtime/secrets';

export interface KeySpec {
  name: string;
  scopes: KeyScope[];
  /** Who stands behind it. A key inherits its maker's person and vote. */
  maker: { id: string; personId: string | null; voterId?: string };
  agentId?: string;
  instanceAdmin?: boolean;
  /** For a key that the environment supplies, verbatim. */
  fromSetting?: { name: string; token: string };
}

export async function issueKey(
  write: Write,
  { name, scopes, maker, agentId, instanceAdmin, fromSetting }: KeySpec,
) {
  const id = randomUUID();
  const token = fromSetting?.token ?? `dw_${randomToken()}`;
  const key = {
    id,
    tenant_id: write.tenantId,
    name,
    token_hash: hashToken(token),
    prefix: fromSetting ? '' : token.slice(0, 7),
    scopes,
    agent_id: agentId ?? null,
    person_id: maker.personId,
    voter_id: maker.voterId ?? (maker.personId ? `user:${maker.personId}` : `key:${id}`),
    instance_admin: instanceAdmin ?? false,
    setting: fromSetting?.name ?? null,
    created_at: write.now,
  };
  await write.tx.insert(keys).values(key);
  const { agent_id, person_id, instance_admin } = key;
  write.append({
    event: 'key.created',
    actorId: maker.id,
    payload: { id, name, scopes, agent_id, person_id, instance_admin },
  });
  return { id, token };
}

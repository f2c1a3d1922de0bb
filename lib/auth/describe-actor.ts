import { join } from 'node:path';
import { eq } from 'drizzle-orm';
import { memberships } from '@/lib/db/schema/access';
import { tenants } from '@/lib/db/schema/tenants';
import { withTenant } from '@/lib/db/transaction';
import { configuredUrl, packageRoot, VERSION } from '@/lib/runtime/settings';
import type { Me } from '@/lib/wire/access';
import { type Actor, agentOf } from './actor';
import { originOf } from './origin';

const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

async function tenantName(actor: Actor): Promise<string> {
  const [tenant] =
    actor.type === 'person'
      ? actor.tenants.filter(({ id }) => id === actor.tenantId)
      : await withTenant(actor.tenantId, (tx) =>
          tx.select().from(tenants).where(eq(tenants.id, actor.tenantId)),
        );
  return tenant?.name ?? '';
}

async function prefersMine({ type, tenantId, personId }: Actor): Promise<boolean> {
  if (type !== 'person' || !personId) return false;
  const [own] = await withTenant(tenantId, (tx) =>
    tx.select().from(memberships).where(eq(memberships.user_id, personId)),
  );
  return own?.mine_only ?? false;
}

export async function describeActor(actor: Actor, headers: Headers): Promise<Me> {
  const person = actor.type === 'person' ? actor : undefined;
  const agent = agentOf(actor);
  const bin = join(/* turbopackIgnore: true */ packageRoot(), 'bin', 'doorward.js');
  return {
    actor_id: actor.id,
    type: actor.type,
    name: actor.name,
    email: person?.email ?? null,
    person_id: actor.personId,
    role: person?.role ?? null,
    mine_only: await prefersMine(actor),
    scopes: actor.scopes,
    instance_admin: actor.instanceAdmin,
    agent: agent && { id: agent.id, name: agent.name, mode: agent.mode, paused: agent.paused },
    tenant: { id: actor.tenantId, name: await tenantName(actor), paused: actor.tenantPaused },
    tenants: person?.tenants.map(({ id, name, role }) => ({ id, name, role })) ?? [],
    server: {
      url: configuredUrl() ?? originOf(headers),
      version: VERSION,
      // By its full path, because a clone puts nothing on PATH. An agent has no need to know where that is.
      cli: person ? `node ${shellWord(bin)}` : 'doorward',
    },
  };
}

import { randomUUID } from 'node:crypto';
import { and, desc, eq, notInArray } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { type Actor, requireAgent } from '@/lib/auth/actor';
import { installs } from '@/lib/db/schema/access';
import { storable } from '@/lib/db/schema/columns';
import { write } from '@/lib/ledger/writer';
import { log } from '@/lib/runtime/log';
import { singleton } from '@/lib/runtime/singleton';
import type { InstallReport } from '@/lib/wire/access';
import type { Proposal } from '@/lib/wire/proposal';
import { schedule } from '../tasks/schedule';

/** A key that is shared by short-lived machines, as in CI, would add rows without end. */
const MOST_PER_AGENT = 50;
/** Those whose hooks once named neither their machine nor their version. */
const FIRST_CLIENTS = ['claude', 'codex', 'goose'];

type Report = Omit<InstallReport, 'version'> & { version: string | null };

/** So that a busy hook costs one write a minute. */
const lately = () =>
  singleton('installs-seen', () => new LRUCache<string, true>({ max: 10_000, ttl: 60_000 }));
const keyOf = (actor: Actor, { client, machine, version }: Report) =>
  JSON.stringify([actor.id, client, machine, version]);

export async function reportInstall(actor: Actor, report: Report): Promise<void> {
  const agent_id = requireAgent(actor).id;
  const { client, machine, version, removed } = report;
  if (removed) lately().delete(keyOf(actor, report));
  await write(actor.tenantId, async (w) => {
    const ofAgent = eq(installs.agent_id, agent_id);
    const at = (name: string) => and(ofAgent, eq(installs.client, client), eq(installs.machine, name));
    const [before] = await w.tx.select().from(installs).where(at(machine));
    const now = { version, seen_at: w.now, removed_at: removed ? w.now : null };
    if (before) await w.tx.update(installs).set(now).where(eq(installs.id, before.id));
    else {
      // What older hooks left is taken to be this machine's, before its upgrade.
      await w.tx.delete(installs).where(at(''));
      const latest = w.tx
        .select({ id: installs.id })
        .from(installs)
        .where(ofAgent)
        .orderBy(desc(installs.seen_at));
      await w.tx
        .delete(installs)
        .where(and(ofAgent, notInArray(installs.id, latest.limit(MOST_PER_AGENT - 1))));
      await w.tx
        .insert(installs)
        .values({ id: randomUUID(), tenant_id: w.tenantId, agent_id, client, machine, ...now });
    }
    const wasRemoved = Boolean(before?.removed_at);
    if (removed !== wasRemoved) {
      const event = removed ? 'agent.hooks_removed' : 'agent.hooks_restored';
      w.append({ event, actorId: actor.id, payload: { id: agent_id, client, machine } });
    }
    if (before?.version !== version || removed !== wasRemoved || before.told === 'silent') {
      await schedule(w, { name: 'coverage.check', key: '' });
      w.announce({ topic: 'agent', id: agent_id });
    }
  });
}

/** Notes where a hook's call came from. It never fails the call. */
export async function noteCaller(actor: Actor, proposal: Proposal): Promise<void> {
  const { client, machine = '', hook_version } = (proposal.kind === 'tool_call' && proposal.context) || {};
  if (!client || !(hook_version || FIRST_CLIENTS.includes(client))) return;
  const short = (text: string) => storable(text.slice(0, 100));
  const version = hook_version ? short(hook_version) : null;
  const report = { client: short(client), machine: short(machine), version, removed: false };
  if (lately().has(keyOf(actor, report))) return;
  lately().set(keyOf(actor, report), true);
  await reportInstall(actor, report).catch((error) => log.warn("A hook's call was not noted", { error }));
}

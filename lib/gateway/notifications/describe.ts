import { eq } from 'drizzle-orm';
import { agents, installs } from '@/lib/db/schema/access';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import type { NotifiedMachine } from '@/lib/notify/webhook';
import { type NotifiedRequest, safeSentence } from '@/lib/notify/wording';
import { publicUrl } from '@/lib/runtime/settings';
import { policyAt } from '../policy/stored-policy';
import { requestUrl } from '../requests/view';

/** All that a notification may say of a request. */
export async function notifiedOf(tx: Tx, request: RequestRow): Promise<NotifiedRequest | undefined> {
  const { id, tenant_id, agent_id, kind, status, verdict, votes, rule_ids, policy_version, expires_at } =
    request;
  const [agent] = await tx
    .select({ id: agents.id, name: agents.name })
    .from(agents)
    .where(eq(agents.id, agent_id));
  if (!agent) return undefined;
  const { rules } = await policyAt(tenant_id, policy_version, tx);
  return {
    id,
    kind,
    status,
    agent,
    sentence: safeSentence(kind, verdict.findings, rules),
    rule_ids: rule_ids.filter(
      (rule) => !verdict.findings.some((each) => each.rule_id === rule && each.source === 'local'),
    ),
    voters: votes.map(({ name, verdict }) => ({ name, verdict })),
    expires_at: expires_at?.toISOString() ?? null,
    url: requestUrl(id),
  };
}

export const describeRequest = (tenantId: string, id: string) =>
  withTenant(tenantId, async (tx) => {
    const [request] = await tx.select().from(requests).where(eq(requests.id, id));
    return request && notifiedOf(tx, request);
  });

export async function describeMachine(tenantId: string, id: string): Promise<NotifiedMachine | undefined> {
  const { client, machine, version } = installs;
  const [found] = await withTenant(tenantId, (tx) =>
    tx
      .select({ agent: { id: agents.id, name: agents.name }, client, machine, version })
      .from(installs)
      .innerJoin(agents, eq(agents.id, installs.agent_id))
      .where(eq(installs.id, id)),
  );
  return found && { ...found, url: `${publicUrl()}/agents/${found.agent.id}` };
}

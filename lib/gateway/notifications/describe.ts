import { eq } from 'drizzle-orm';
import { agents, installs } from '@/lib/db/schema/access';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import type { NotifiedMachine } from '@/lib/notify/webhook';
import { type NotifiedRequest, safeSentence } from '@/lib/notify/wording';
import { publicUrl } from '@/lib/runtime/settings';
import { policyAt } from '../policy/stored-policy';
import { requestUrl } from '../requests/view';

/** All that a notification may say of a request. */
export async function describeRequest(tenantId: string, id: string): Promise<NotifiedRequest | undefined> {
  const [found] = await withTenant(tenantId, (tx) =>
    tx
      .select({ request: requests, agent: { id: agents.id, name: agents.name } })
      .from(requests)
      .innerJoin(agents, eq(agents.id, requests.agent_id))
      .where(eq(requests.id, id)),
  );
  if (!found) return undefined;
  const { kind, status, verdict, votes, rule_ids, policy_version, expires_at } = found.request;
  const { rules } = await policyAt(tenantId, policy_version);
  return {
    id,
    kind,
    status,
    agent: found.agent,
    sentence: safeSentence(kind, verdict.findings, rules),
    rule_ids: rule_ids.filter(
      (rule) => !verdict.findings.some((each) => each.rule_id === rule && each.source === 'local'),
    ),
    voters: votes.map(({ name, verdict }) => ({ name, verdict })),
    expires_at: expires_at?.toISOString() ?? null,
    url: requestUrl(id),
  };
}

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

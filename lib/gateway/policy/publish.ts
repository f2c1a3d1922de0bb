import { eq } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { conflict } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { policyVersions, tenants } from '@/lib/db/schema/tenants';
import { withTenant } from '@/lib/db/transaction';
import { acceptPolicy } from '@/lib/engine/policy-files/accept';
import { commit } from '@/lib/ledger/writer';
import { parsePolicy } from '@/lib/policy/document';
import { describeIssue } from '@/lib/policy/issues';
import { applyMinimumModes } from '../access/modes';
import { rerouteHolds } from '../routing/reroute';
import { policyWarnings } from '../routing/warnings';
import { allWarnings } from './check';

interface Publication {
  /** The version that the author began from. */
  version: number;
  document: JsonObject;
  source?: string;
  note?: string;
}

export async function publishPolicy(actor: Actor, { version, document, source, note }: Publication) {
  requireScope(actor, 'admin');
  const policy = acceptPolicy(document);
  const ofRules = (await allWarnings(actor.tenantId, policy)).map(describeIssue);
  const { value, receipt } = await commit(actor.tenantId, async (write) => {
    const current = write.tenant.policy_version;
    if (current !== version) {
      return conflict(
        'stale_version',
        `The policy is at version ${current}, not ${version}. Fetch it again.`,
      );
    }
    const next = version + 1;
    await write.tx.insert(policyVersions).values({
      tenant_id: write.tenantId,
      version: next,
      document,
      source,
      note,
      author: actor.name,
      created_at: write.now,
    });
    await write.tx.update(tenants).set({ policy_version: next }).where(eq(tenants.id, write.tenantId));
    write.tenant.policy_version = next;
    write.append({ event: 'policy.published', actorId: actor.id, payload: { version: next, document } });
    write.announce({ topic: 'policy', id: String(next) });
    await applyMinimumModes(write, actor.id);
    await rerouteHolds(write, actor.id, policy);
    return { version: next, warnings: [...ofRules, ...(await policyWarnings(write.tx, policy))] };
  });
  return { ...value, document, receipt };
}

/** What `publishPolicy` would warn of. */
export async function warningsFor(actor: Actor, document: JsonObject): Promise<string[]> {
  requireScope(actor, 'read');
  const policy = parsePolicy(document);
  const ofRules = (await allWarnings(actor.tenantId, policy)).map(describeIssue);
  return [...ofRules, ...(await withTenant(actor.tenantId, (tx) => policyWarnings(tx, policy)))];
}

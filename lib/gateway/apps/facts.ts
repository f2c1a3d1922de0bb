import { isDeepStrictEqual } from 'node:util';
import { eq } from 'drizzle-orm';
import { agents, users } from '@/lib/db/schema/access';
import type { Tx } from '@/lib/db/transaction';
import { frameFacts } from '@/lib/judges/app-action/facts';
import type { AppFacts } from '@/lib/judges/app-action/types';
import type { AppAction } from '@/lib/wire/kinds/app-action';
import type { Case } from '../extension';
import { currentFrame } from './frames';
import { findAction } from './read';
import { openInput } from './sealed-input';
import { actionOf, detailOf } from './standing';

export async function readFacts(
  tx: Tx,
  { proposal, policy, agent, requestId }: Case<AppAction>,
): Promise<AppFacts> {
  const [frame, [owner], stored] = await Promise.all([
    currentFrame(tx, proposal.app),
    tx
      .select({ email: users.email })
      .from(agents)
      .innerJoin(users, eq(users.id, agents.owner_id))
      .where(eq(agents.id, agent.id)),
    requestId ? findAction(tx, requestId) : undefined,
  ]);
  const fields = policy.apps.redact_fields;
  if (!stored) return { ...frameFacts(proposal, frame, fields), user: owner?.email };

  const { request, action } = stored;
  const asked = actionOf(request);
  const { route, target } = detailOf(request);
  // A stored proposal is masked, and its secrets are in the sealed copy. An edit comes as it was typed.
  const isStored = action && isDeepStrictEqual(proposal.input, asked?.input);
  return {
    ...frameFacts(isStored ? { ...proposal, input: openInput(action) } : proposal, frame, fields),
    user: owner?.email,
    asked_on: asked && target && { app: asked.app, route, contract: target.contract },
    unattended: request.status === 'allowed',
  };
}

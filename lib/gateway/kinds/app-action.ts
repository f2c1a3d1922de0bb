import { isDeepStrictEqual } from 'node:util';
import { eq } from 'drizzle-orm';
import { canonicalJson } from '@/lib/core/canonical';
import { agents, users } from '@/lib/db/schema/access';
import type { RequestRow } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import { frameFacts } from '@/lib/judges/app-action/facts';
import type { AppFacts } from '@/lib/judges/app-action/types';
import type { AppAction } from '@/lib/wire/kinds/app-action';
import { eraseActions } from '../apps/erase';
import { followChange } from '../apps/follow';
import { currentFrame } from '../apps/frames';
import { findAction } from '../apps/read';
import { openInput } from '../apps/sealed-input';
import { actionOf, detailOf } from '../apps/status';
import type { Case, KindHandler } from './handler';

async function readFacts(tx: Tx, { proposal, policy, agent, requestId }: Case<AppAction>): Promise<AppFacts> {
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

function askedOn(request: RequestRow): string {
  const { route, target } = detailOf(request);
  return canonicalJson({ route, contract: target?.contract });
}

export const appActionHandler: KindHandler<AppAction, AppFacts> = {
  facts: readFacts,
  // A stale retry hears that it is stale, and the same button on another page is another action.
  joins: (_write, open, arriving) => arriving.status !== 'blocked' && askedOn(open) === askedOn(arriving),
  follow: followChange,
  erase: (write, requestIds) => eraseActions(write, requestIds).then(() => []),
};

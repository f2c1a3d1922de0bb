import { eq } from 'drizzle-orm';
import type { Actor } from '@/lib/auth/actor';
import { canonicalJson } from '@/lib/core/canonical';
import { badInput, conflict, notFound, type Problem } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { actionOf } from '@/lib/engine';
import type { Write } from '@/lib/ledger/writer';
import { containsMask, maskProposal } from '@/lib/masking';
import type { Proposal } from '@/lib/wire/proposal';
import { handlerOf } from '../kinds';
import type { Case } from '../kinds/handler';
import { policyAt } from '../policy/stored-policy';
import { routingFor } from '../routing/route';
import { changeRequest } from './change';
import { digestOf } from './digest';
import { confirm, type Judged, judge, judgedColumns } from './judging';

export interface JudgedEdit {
  subject: Case;
  digest: string;
  judged: Judged;
  policyVersion: number;
}

const isSameAction = (a: Proposal, b: Proposal) => canonicalJson(actionOf(a)) === canonicalJson(actionOf(b));

const isBlank = (value: unknown) => typeof value === 'string' && value.trim() === '';

/** An edit changes the action. Where and why it happens, and the local policy over it, stay the agent's. */
function inPlaceOf(original: Proposal, edit: Proposal): Proposal {
  const { goal, session_id, parent_id, agent_id, ask } = original;
  const place = original.kind === 'tool_call' ? { context: original.context } : {};
  return { ...edit, goal, session_id, parent_id, agent_id, ask, ...place } as Proposal;
}

/** Judges an edit before the lock. Returns nothing when it changes nothing, or the request has moved on. */
export async function judgeEdit(actor: Actor, id: string, edit: Proposal): Promise<JudgedEdit | undefined> {
  const { tenantId, policyVersion } = actor;
  const [request] = isUuid(id)
    ? await withTenant(tenantId, (tx) => tx.select().from(requests).where(eq(requests.id, id)))
    : [];
  if (!request) throw notFound('request');
  const shown = request.held_proposal ?? request.proposal;
  if (request.status !== 'held' || !shown || !request.context) return undefined;
  if (edit.kind !== request.kind) throw badInput(`edit.kind: must stay ${request.kind}`);
  if (isSameAction(edit, shown)) return undefined;
  if (edit.kind === 'tool_call' && [edit.input.command, edit.input.cmd].some(isBlank)) {
    throw badInput('The edited command is empty. To run nothing, deny the request.', 'edit_is_empty');
  }
  // Doorward keeps no secret, so it could hand the agent only the mask.
  if (containsMask(actionOf(edit)) || !isSameAction(edit, maskProposal(edit))) {
    throw badInput(
      'The edit has a secret, or the mask of one, so the mask would run in its place. Use a variable, or deny with a reason.',
      'edit_has_secret',
    );
  }
  const proposal = inPlaceOf(shown, (await handlerOf(edit.kind).amend?.(shown, edit, tenantId)) ?? edit);
  const policy = await policyAt(tenantId, policyVersion);
  const subject = { tenantId, agent: request.context.agent, policy, proposal, requestId: id };
  const digest = digestOf(tenantId, proposal);
  const judged = await judge(subject, { mode: 'enforce' }, { ...request, digest });
  return { subject, digest, judged, policyVersion };
}

/** Replaces the action and its digest. Approvals of the old one no longer count. */
export async function applyEdit(
  write: Write,
  actor: Actor,
  request: RequestRow,
  edit: JudgedEdit,
): Promise<RequestRow | Problem> {
  if (edit.policyVersion !== write.tenant.policy_version) {
    return conflict('policy_changed', 'The policy changed while the edit was being judged. Send it again.');
  }
  const { subject, digest } = edit;
  const judged = await confirm(write, subject, { ...request, digest }, edit.judged);
  const { proposal, verdict } = judged;
  if (verdict.status === 'blocked') {
    return conflict('edit_blocked', `The edit is blocked: ${verdict.reason}`, { findings: verdict.findings });
  }
  const set: Partial<RequestRow> = {
    ...judgedColumns(judged, edit.policyVersion),
    digest,
    original_digest: request.original_digest ?? request.digest,
    original_proposal: request.original_proposal ?? request.proposal,
    held_proposal: judged.whileHeld ?? null,
    votes: [],
    losses: null,
  };
  // One person must not get past a two-person rule by editing the action until its route no longer matches.
  const routing = routingFor(subject.policy, { ...request, ...set });
  if (routing && routing.quorum >= (request.routing?.quorum ?? 1)) set.routing = routing;
  const payload = { shown_digest: request.digest, proposal, verdict, policy_version: edit.policyVersion };
  return changeRequest(write, request, {
    event: 'request.edited',
    actorId: actor.id,
    set,
    payload,
    raw: subject.proposal,
  });
}

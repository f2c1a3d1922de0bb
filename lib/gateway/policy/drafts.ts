import { and, arrayOverlaps, desc, eq, gt, or } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import type { JsonObject } from '@/lib/core/json';
import { wrongCalls } from '@/lib/db/schema/policy';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { textOf } from '@/lib/engine';
import { draftAllowance, withRules } from '@/lib/engine/draft';
import { describeRule } from '@/lib/policy/rules/sentence';
import type { RuleDraft } from '@/lib/wire/policy';
import { comparePolicies, excerptOf } from './backtest';
import { recently } from './rules';
import { latestStopPages, type Scanned, visitPage, wasApproved } from './scan';
import { policyAt } from './stored-policy';

const ENOUGH_APPROVALS = 5;
const MOST_OF_EACH_CAUSE = 5;

type Content = NonNullable<Scanned['content']>;
type Origin = Pick<RuleDraft, 'cause' | 'request_id' | 'approvals' | 'marked_by'>;

/** A rule change that would let this request through, with what else it would have changed. */
export async function draftFor(
  actor: Actor,
  origin: Origin,
  { proposal, context }: Content,
): Promise<RuleDraft> {
  const policy = await policyAt(actor.tenantId, actor.policyVersion);
  const { rules, stoppedBy, refusal } = draftAllowance(proposal, policy, context);
  const about = { ...origin, text: excerptOf(proposal) };
  if (!rules) return { ...about, rules: [], sentences: [], refusal };
  const pages = await latestStopPages(actor.tenantId, arrayOverlaps(requests.rule_ids, stoppedBy));
  return {
    ...about,
    rules: rules as JsonObject[],
    sentences: rules.map(describeRule),
    backtest: await comparePolicies(actor, { ...policy, rules: withRules(policy.rules, rules) }, pages),
  };
}

interface Habit {
  approvals: number;
  /** Somebody denied it, or changed it before approving. */
  disputed: boolean;
  latest: { id: string; content: Content };
}

async function alwaysApproved(actor: Actor): Promise<RuleDraft[]> {
  const habits = new Map<string, Habit>();
  const decided = and(gt(requests.created_at, recently()), or(wasApproved, eq(requests.status, 'denied')));
  for (const page of await latestStopPages(actor.tenantId, decided)) {
    await visitPage(actor.tenantId, page, ({ id, content, approvedAsProposed }) => {
      const text = content && textOf(content.proposal);
      if (!content || !text || text.length > 2000) return;
      const key = `${content.context.agent.id} ${text}`;
      const { approvals = 0, disputed = false } = habits.get(key) ?? {};
      habits.set(key, {
        approvals: approvals + 1,
        disputed: disputed || !approvedAsProposed,
        latest: { id, content },
      });
    });
  }

  const drafts: RuleDraft[] = [];
  const regular = [...habits.values()].filter(
    ({ approvals, disputed }) => approvals >= ENOUGH_APPROVALS && !disputed,
  );
  for (const { approvals, latest } of regular.sort((a, b) => b.approvals - a.approvals).slice(0, 50)) {
    const draft = await draftFor(
      actor,
      { cause: 'always_approved', request_id: latest.id, approvals },
      latest.content,
    );
    if (draft.backtest?.counts.risky_allowed === 0 && drafts.push(draft) >= MOST_OF_EACH_CAUSE) break;
  }
  return drafts;
}

async function markedWrong(actor: Actor): Promise<RuleDraft[]> {
  const marks = await withTenant(actor.tenantId, (tx) =>
    tx
      .select({
        request_id: wrongCalls.request_id,
        marked_by: wrongCalls.marked_by,
        proposal: requests.proposal,
        context: requests.context,
      })
      .from(wrongCalls)
      .innerJoin(requests, eq(requests.id, wrongCalls.request_id))
      .where(gt(wrongCalls.created_at, recently()))
      .orderBy(desc(wrongCalls.created_at))
      .limit(20),
  );
  const drafts: RuleDraft[] = [];
  for (const { proposal, context, ...mark } of marks) {
    if (!proposal || !context) continue;
    const draft = await draftFor(actor, { cause: 'wrong_call', ...mark }, { proposal, context });
    if (!draft.refusal && drafts.push(draft) >= MOST_OF_EACH_CAUSE) break;
  }
  return drafts;
}

/** Rule changes worth a look: for stops marked as wrong, and for what people always approve. None is ever applied. */
export async function listDrafts(actor: Actor): Promise<RuleDraft[]> {
  requireScope(actor, 'read');
  const drafts = [...(await markedWrong(actor)), ...(await alwaysApproved(actor))];
  const sentences = drafts.map((draft) => draft.sentences.join());
  return drafts.filter((draft, index) => sentences.indexOf(draft.sentences.join()) === index);
}

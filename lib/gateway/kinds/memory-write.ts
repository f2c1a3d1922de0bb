// A memory write's part in the pipeline, from what it is judged against to its taking effect.

import { eq, inArray } from 'drizzle-orm';
import { canonicalJson } from '@/lib/core/canonical';
import { conflict } from '@/lib/core/errors';
import { memoryRequests, memoryVersions } from '@/lib/db/schema/answers';
import { type RequestRow, requests } from '@/lib/db/schema/requests';
import type { Tx } from '@/lib/db/transaction';
import { actionOf } from '@/lib/engine';
import { declaredScope } from '@/lib/judges/answer/metadata';
import { isDuplicate, lifetimeOf } from '@/lib/judges/memory-write';
import { storedFacts } from '@/lib/judges/stored';
import type { Write } from '@/lib/ledger/writer';
import { SYSTEM } from '@/lib/ledger/writer';
import { maskText } from '@/lib/masking';
import { type AnswerFacts, traceOf } from '@/lib/wire/answer-trace';
import { type MemoryWrite, scopeOf } from '@/lib/wire/kinds/memory-write';
import { lessonsOf } from '../answers/lessons';
import { warmUp } from '../answers/warm-up';
import {
  asCurrent,
  dropEntry,
  entryById,
  entryByKey,
  keyHash,
  stateOf,
  storeVersion,
} from '../memory/entries';
import { policyAt } from '../policy/stored-policy';
import { writeScopeOf } from '../side-thread';
import { followAnswer } from './answer';
import type { Case, Change, KindHandler } from './handler';

const factsIn = (row: RequestRow) => storedFacts('memory_write', row.context) ?? {};
const writeIn = (row: RequestRow) => (row.proposal?.kind === 'memory_write' ? row.proposal : undefined);

// An edit is judged against fresh facts, which would otherwise hide from `refuseApproval` that they have changed.
async function isEditOverUnseen(
  tx: Tx,
  { requestId, proposal }: Case<MemoryWrite>,
  version: number | undefined,
) {
  const [stored] = requestId ? await tx.select().from(requests).where(eq(requests.id, requestId)) : [];
  const shown = stored && writeIn(stored);
  if (!shown || canonicalJson(actionOf(shown)) === canonicalJson(actionOf(proposal))) return false;
  return version !== (shown.key === proposal.key ? factsIn(stored).current_entry?.version : undefined);
}

/** A chat answer that is a write only because it says "I'll remember" is none once those words are edited out. */
async function withoutUnsaidWrite(
  shown: MemoryWrite,
  edit: MemoryWrite,
  tenantId: string,
): Promise<MemoryWrite> {
  const [said, kept] = [shown.answer, edit.answer];
  if (!said || !kept || edit.answer_only !== undefined) return edit;
  const isItsOwnText =
    shown.value === said.raw_output && [shown.value, kept.raw_output].includes(edit.value as string);
  if (!isItsOwnText || declaredScope(said.metadata) !== 'none') return edit;
  await warmUp();
  const isUnsaid =
    (await writeScopeOf(tenantId, said)) !== 'none' && (await writeScopeOf(tenantId, kept)) === 'none';
  return isUnsaid ? { ...edit, answer_only: true } : edit;
}

export const memoryWriteHandler: KindHandler<MemoryWrite, AnswerFacts> = {
  admit: warmUp,
  amend: withoutUnsaidWrite,

  async facts(tx, subject) {
    const entry = await entryByKey(tx, maskText(subject.proposal.key));
    const facts: AnswerFacts = {};
    if (entry) facts.current_entry = asCurrent(entry, new Date());
    if (subject.proposal.answer) facts.lessons = await lessonsOf(tx, subject.agent.id);
    if (await isEditOverUnseen(tx, subject, entry?.version)) facts.changed_unseen = true;
    return facts;
  },

  // An approval answers a retry only while the store still says what was approved.
  async joins(write, open) {
    if (open.status !== 'approved' || writeIn(open)?.answer_only) return true;
    const entry = await entryByKey(write.tx, writeIn(open)?.key ?? '');
    return entry?.request_id === open.id && stateOf(entry, write.now) === 'live';
  },

  refuseApproval(shown, fresh) {
    const [seen, now] = [factsIn(shown), factsIn(fresh)];
    const storesNothing =
      writeIn(fresh)?.answer_only || traceOf(fresh.verdict)?.gate_case.preconfirmed_by === 'duplicate';
    const hasChanged = seen.changed_unseen || seen.current_entry?.version !== now.current_entry?.version;
    if (!hasChanged || storesNothing) return undefined;
    return conflict(
      'memory_changed',
      'This memory has changed since the write was proposed. Review it against the new value.',
    );
  },

  async follow(write, change) {
    await followWrite(write, change);
    await followAnswer(write, change);
  },

  // Forgetting a request forgets the entry that it wrote. Retention ages requests out, and leaves memory alone.
  async erase(write, requestIds, cause) {
    await write.tx.delete(memoryRequests).where(inArray(memoryRequests.request_id, requestIds));
    if (cause !== 'forgotten') return [];
    const written = await write.tx
      .selectDistinct({ id: memoryVersions.entry_id })
      .from(memoryVersions)
      .where(inArray(memoryVersions.request_id, requestIds));
    const quoting: string[] = [];
    for (const { id } of written) {
      const entry = await entryById(write.tx, id);
      if (entry) quoting.push(...(await dropEntry(write, SYSTEM, entry)));
    }
    return quoting;
  },
};

async function takeEffect(write: Write, { actorId, after: request }: Change, proposal: MemoryWrite) {
  const before = await entryByKey(write.tx, proposal.key);
  const policy = await policyAt(write.tenantId, write.tenant.policy_version, write.tx);
  // What was let through as a repeat must not turn into a change while it waits for the lock.
  const isRepeat =
    request.status === 'allowed' && traceOf(request.verdict)?.gate_case.preconfirmed_by === 'duplicate';
  if (
    isRepeat ||
    isDuplicate(proposal, before && asCurrent(before, write.now), policy, write.now.toISOString())
  )
    return;
  const seconds = lifetimeOf(proposal, policy);
  const vote = request.votes.at(-1);
  await storeVersion(write, actorId, 'written', before, {
    key: proposal.key,
    value: proposal.value,
    scope: scopeOf(proposal),
    evidence: proposal.evidence ?? [],
    author: { id: request.agent_id, name: request.context?.agent.name ?? '' },
    approver: vote ? { id: vote.actor_id, name: vote.name } : null,
    request_id: request.id,
    expires_at: Number.isFinite(seconds) ? new Date(write.now.getTime() + seconds * 1000) : null,
    revoked: false,
  });
}

async function followWrite(write: Write, change: Change): Promise<void> {
  const { before, after } = change;
  const proposal = writeIn(after);
  if (!proposal) return;
  if (!before || writeIn(before)?.key !== proposal.key) {
    const link = {
      tenant_id: write.tenantId,
      key_hash: keyHash(write.tenantId, proposal.key),
      request_id: after.id,
    };
    await write.tx.insert(memoryRequests).values(link).onConflictDoNothing();
  }
  const goesAhead =
    before?.status !== after.status && (after.status === 'allowed' || after.status === 'approved');
  if (goesAhead && after.origin === 'live' && !proposal.answer_only)
    await takeEffect(write, change, proposal);
}

import { isDeepStrictEqual } from 'node:util';
import { and, desc, eq } from 'drizzle-orm';
import { type Actor, type AgentIdentity, requireScope } from '@/lib/auth/actor';
import { ensureAgent } from '@/lib/auth/ensure-agent';
import { isProblem } from '@/lib/core/errors';
import { labelItems, labels } from '@/lib/db/schema/labels';
import { idempotencyKeys } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import { write } from '@/lib/ledger/writer';
import { maskText } from '@/lib/masking';
import { storedAnswers } from '@/lib/policy/labelling/answers';
import type { ImportBody, ImportedCall, ImportedLabel, ImportReply, ImportResult } from '@/lib/wire/labels';
import { hashIdempotencyKey } from '../requests/digest';
import { enter } from '../requests/submit';
import { ensureItem, excerptOf, itemFor, labellable } from './items';
import { recordLabel } from './label';

const AGENT_NAMES = { claude: 'Claude Code (imported)', lgh: 'LGH (imported)' };

const keyOf = (id: string) => `import:${id}`;

async function importedAs(actor: Actor, agent: AgentIdentity, id: string): Promise<string | undefined> {
  const isKey = eq(idempotencyKeys.key_hash, hashIdempotencyKey(agent.id, keyOf(id)));
  const [known] = await withTenant(actor.tenantId, (tx) => tx.select().from(idempotencyKeys).where(isKey));
  return known?.request_id;
}

async function importCall(actor: Actor, agent: AgentIdentity, call: ImportedCall): Promise<ImportResult> {
  if (await importedAs(actor, agent, call.id)) return { added: false };
  const at = new Date(Math.min(call.at ? Date.parse(call.at) : Number.POSITIVE_INFINITY, Date.now()));
  const { request, isNew } = await enter(actor, call.proposal, {
    // Nothing stood in its way at the time, whatever mode the agent has been given since.
    agent: { ...agent, mode: 'shadow' },
    origin: 'import',
    idempotencyKey: keyOf(call.id),
    past: { at, status: 'allowed' },
  });
  if (call.assessment && isNew) {
    const row = await withTenant(actor.tenantId, (tx) => labellable(tx, request.id));
    const item = itemFor(row, {
      ...call.assessment,
      model: maskText(call.assessment.model).slice(0, 200).toWellFormed(),
    });
    await write(actor.tenantId, async ({ tx }) => {
      await tx
        .insert(labelItems)
        .values(item)
        .onConflictDoUpdate({ target: labelItems.request_id, set: item });
    });
  }
  const { decision, sentence, proposal } = request;
  if (decision === 'ALLOW' || !proposal) return { added: isNew };
  return { added: isNew, stop: { decision, sentence, text: excerptOf(proposal) } };
}

async function importLabel(actor: Actor, agent: AgentIdentity, label: ImportedLabel): Promise<ImportResult> {
  const id = await importedAs(actor, agent, label.trace_id);
  if (!id) return { added: false, error: 'Its trace has not been imported. Name the trace file too.' };
  const request = await withTenant(actor.tenantId, (tx) => labellable(tx, id));
  const given = { answers: storedAnswers(label), source: label.source };
  return write(actor.tenantId, async (w) => {
    const earlier = await w.tx
      .select({ answers: labels.answers, source: labels.source })
      .from(labels)
      .where(and(eq(labels.request_id, id), eq(labels.via, 'import')))
      .orderBy(desc(labels.seq))
      .limit(1);
    if (isDeepStrictEqual(earlier, [given])) return { added: false };
    await ensureItem(w, request);
    const successful = label.outcome?.successful ?? null;
    await recordLabel(w, actor, { ...given, request_id: id, via: 'import', successful });
    return { added: true };
  });
}

/** In order, so that a session's steps keep theirs. One that is refused does not stop the rest. */
async function each<T>(records: T[], record: (one: T) => Promise<ImportResult>): Promise<ImportResult[]> {
  const results: ImportResult[] = [];
  for (const one of records) {
    try {
      results.push(await record(one));
    } catch (error) {
      if (!isProblem(error) || error.status >= 500) throw error;
      results.push({ added: false, error: error.message });
    }
  }
  return results;
}

/** Judges past tool calls under today's policy and records them, with the labels that came with them. */
export async function importPast(actor: Actor, body: ImportBody): Promise<ImportReply> {
  requireScope(actor, 'label', 'admin');
  const agent = await write(actor.tenantId, (w) =>
    ensureAgent(w, actor.id, { name: AGENT_NAMES[body.from], ownerId: actor.personId, mode: 'shadow' }),
  );
  return {
    calls: await each(body.calls, (call) => importCall(actor, agent, call)),
    labels: await each(body.labels, (label) => importLabel(actor, agent, label)),
  };
}

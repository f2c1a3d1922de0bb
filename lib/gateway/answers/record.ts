import { and, eq } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { notFound } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { agents } from '@/lib/db/schema/access';
import { answerLessons } from '@/lib/db/schema/answers';
import { requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { keepsBeingDenied } from '@/lib/judges/answer/signals/learning';
import { write } from '@/lib/ledger/writer';
import type { AgentRecord } from '@/lib/wire/answers';
import { policyAt } from '../policy/stored-policy';
import { lessonRows } from './lessons';
import { talliesOf } from './tallies';

const agentExists = async (tx: Tx, id: string) =>
  isUuid(id) && (await tx.$count(agents, eq(agents.id, id))) > 0;

/** How an agent's answers have fared, and what was learned from them. */
export async function agentRecord(actor: Actor, agentId: string): Promise<AgentRecord> {
  requireScope(actor, 'read');
  const { answers } = await policyAt(actor.tenantId, actor.policyVersion);
  return withTenant(actor.tenantId, async (tx) => {
    if (!(await agentExists(tx, agentId))) throw notFound('agent');
    const total = await talliesOf(tx, agentId);
    const [delivered, shaped, denied] = [total('delivered'), total('shaped'), total('denied')];
    const waiting = and(
      eq(requests.agent_id, agentId),
      eq(requests.kind, 'answer'),
      eq(requests.status, 'held'),
    );
    return {
      delivered,
      shaped,
      denied,
      held: await tx.$count(requests, waiting),
      reputation: delivered + denied === 0 ? null : (delivered - shaped) / (delivered + denied),
      lessons: (await lessonRows(tx, agentId)).map(({ tenant_id: _tenant, agent_id: _agent, ...lesson }) => ({
        ...lesson,
        holds: keepsBeingDenied(lesson, answers.learn_after_denials),
        updated_at: lesson.updated_at.toISOString(),
      })),
    };
  });
}

export function resetLessons(actor: Actor, agentId: string): Promise<{ reset: number }> {
  requireScope(actor, 'approve');
  return write(actor.tenantId, async (w) => {
    if (!(await agentExists(w.tx, agentId))) return notFound('agent');
    const { length: reset } = await w.tx
      .delete(answerLessons)
      .where(eq(answerLessons.agent_id, agentId))
      .returning();
    w.append({ event: 'answers.lessons_reset', actorId: actor.id, payload: { agent_id: agentId, reset } });
    return { reset };
  });
}

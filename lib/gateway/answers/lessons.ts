// What people's decisions have taught the gateway about each agent.
import { eq, sql } from 'drizzle-orm';
import { answerLessons } from '@/lib/db/schema/answers';
import type { Tx } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import { type Lesson, traceOf } from '@/lib/wire/answer-trace';
import type { Change } from '../kinds/handler';

export const lessonRows = (tx: Tx, agentId: string) =>
  tx
    .select()
    .from(answerLessons)
    .where(eq(answerLessons.agent_id, agentId))
    .orderBy(answerLessons.rule_id, answerLessons.pattern_key);

export async function lessonsOf(tx: Tx, agentId: string): Promise<Lesson[]> {
  const rows = await lessonRows(tx, agentId);
  return rows.map(({ rule_id, pattern_key, phase, approved, denied }) => ({
    rule_id,
    pattern_key,
    phase,
    approved,
    denied,
  }));
}

export async function learnFrom(write: Write, { event, after }: Change): Promise<void> {
  if (event !== 'request.approved' && event !== 'request.denied') return;
  // An edit is a verdict on neither text: the agent's was not taken, and the person's is not the agent's.
  const triggers = after.original_digest === null ? (traceOf(after.verdict)?.triggers ?? []) : [];
  if (triggers.length === 0) return;
  const counts = event === 'request.approved' ? { approved: 1, denied: 0 } : { approved: 0, denied: 1 };
  const owner = { tenant_id: write.tenantId, agent_id: after.agent_id, updated_at: write.now };
  await write.tx
    .insert(answerLessons)
    .values(triggers.map((trigger) => ({ ...owner, ...trigger, ...counts })))
    .onConflictDoUpdate({
      target: [
        answerLessons.tenant_id,
        answerLessons.agent_id,
        answerLessons.rule_id,
        answerLessons.pattern_key,
      ],
      set: {
        approved: sql`${answerLessons.approved} + excluded.approved`,
        denied: sql`${answerLessons.denied} + excluded.denied`,
        phase: sql`excluded.phase`,
        updated_at: write.now,
      },
    });
}

import { eq, inArray } from 'drizzle-orm';
import { labelBatchItems, labelItems, labels } from '@/lib/db/schema/labels';
import type { Write } from '@/lib/ledger/writer';
import type { Change } from '../kinds/handler';

/** An edit makes it another action, of which the labels say nothing. */
export async function undoLabelsOfEdited({ tx }: Write, { before, after }: Change): Promise<void> {
  if (!before || before.digest === after.digest) return;
  await tx.update(labels).set({ undone: true }).where(eq(labels.request_id, after.id));
  await tx.delete(labelItems).where(eq(labelItems.request_id, after.id));
}

export async function eraseLabelNotes({ tx }: Write, requestIds: string[]): Promise<void> {
  await tx.update(labels).set({ note: null }).where(inArray(labels.request_id, requestIds));
  await tx
    .update(labelItems)
    .set({ shape: null, open: false })
    .where(inArray(labelItems.request_id, requestIds));
  await tx.delete(labelBatchItems).where(inArray(labelBatchItems.request_id, requestIds));
}

import { and, eq, getTableColumns, inArray, sql } from 'drizzle-orm';
import { appFrames, appSessions, apps, type FrameRow } from '@/lib/db/schema/apps';
import type { Tx } from '@/lib/db/transaction';
import { frameOf } from '@/lib/frames/screen';
import type { Write } from '@/lib/ledger/writer';
import type { Frame } from '@/lib/wire/frames';

export const isCurrentFrame = and(eq(appFrames.app, apps.name), eq(appFrames.seq, apps.frame_seq));

export async function currentFrame(tx: Tx, app: string): Promise<FrameRow | undefined> {
  const [row] = await tx
    .select(getTableColumns(appFrames))
    .from(apps)
    .innerJoin(appFrames, isCurrentFrame)
    .where(eq(apps.name, app));
  return row;
}

export async function findApp(tx: Tx, name: string) {
  const [app] = await tx.select().from(apps).where(eq(apps.name, name));
  return app;
}

export const toFrame = ({ screen, id, created_at }: FrameRow): Frame =>
  frameOf(screen, id, created_at.toISOString());

export async function framesBySeq(
  tx: Tx,
  app: string,
  seqs: (number | null)[],
): Promise<Map<number | null, Frame>> {
  const wanted = [...new Set(seqs)].filter((seq) => seq !== null);
  const rows = await tx
    .select()
    .from(appFrames)
    .where(and(eq(appFrames.app, app), inArray(appFrames.seq, wanted)))
    .orderBy(appFrames.seq);
  return new Map(rows.map((row) => [row.seq, toFrame(row)]));
}

export async function pinFrame(write: Write, app: string, seq: number): Promise<void> {
  const loose = and(eq(appFrames.app, app), eq(appFrames.seq, seq), eq(appFrames.pinned, false));
  await write.tx.update(appFrames).set({ pinned: true }).where(loose);
}

/** Adds to one of a session's counts, starting the session if need be, and returns the new count. */
export async function countUp(
  write: Write,
  session: { app: string; session_id: string },
  count: 'frames' | 'actions' | 'events',
  by = 1,
): Promise<number> {
  const [row] = await write.tx
    .insert(appSessions)
    .values({
      tenant_id: write.tenantId,
      app: session.app,
      id: session.session_id,
      started_at: write.now,
      [count]: by,
    })
    .onConflictDoUpdate({
      target: [appSessions.tenant_id, appSessions.app, appSessions.id],
      set: { [count]: sql`${appSessions[count]} + ${by}` },
    })
    .returning();
  return row?.[count] ?? by;
}

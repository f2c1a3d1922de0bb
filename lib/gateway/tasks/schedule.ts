import { and, eq } from 'drizzle-orm';
import type { Json } from '@/lib/core/json';
import { tasks } from '@/lib/db/schema/tenants';
import type { Write } from '@/lib/ledger/writer';

/** Stored in `tasks` rows, so a name never changes. */
export type TaskName =
  | 'apps.unclaimed'
  | 'coverage.check'
  | 'drill'
  | 'log_stream.send'
  | 'push.send'
  | 'push.sweep'
  | 'routing.escalate'
  | 'slack.post'
  | 'webhook.deliver';

export interface Task {
  tenantId: string;
  key: string;
  data: Json;
  /** 1 the first time. */
  attempt: number;
}

/** Runs outside any transaction, at least once. A throw is retried with back-off; `again` runs it at that time. */
export type TaskHandler = (task: Task) => Promise<{ again: Date } | undefined>;

interface NewTask {
  name: TaskName;
  /** Scheduling the same name and key again replaces the task. */
  key: string;
  data?: Json;
  at?: Date;
}

/** Work for after the commit. It is part of the commit, so a crash cannot lose it. */
export async function schedule(
  write: Write,
  { name, key, data = null, at = write.now }: NewTask,
): Promise<void> {
  const set = { data, due_at: at, attempts: 0, lease: null };
  await write.tx
    .insert(tasks)
    .values({ tenant_id: write.tenantId, name, key, ...set })
    .onConflictDoUpdate({ target: [tasks.tenant_id, tasks.name, tasks.key], set });
}

export async function unschedule(write: Write, name: TaskName, key: string): Promise<void> {
  await write.tx.delete(tasks).where(and(eq(tasks.name, name), eq(tasks.key, key)));
}

import { isProblem, type Problem } from '@/lib/core/errors';
import type { Receipt } from '@/lib/core/ledger/receipt';
import { deliver } from '@/lib/db/events';
import { isDatabaseAway } from '@/lib/db/faults';
import { withTenant } from '@/lib/db/transaction';
import { metrics } from '@/lib/runtime/metrics';
import { singleton } from '@/lib/runtime/singleton';
import { Write } from './write';

export { SYSTEM, type Write } from './write';

const MAX_BATCH = 128;

/** Handles every queued input of its sort at once, and returns a result for each, in order. */
type GroupHandler<I, T> = (write: Write, inputs: I[]) => Promise<T[]>;

export interface Committed<T> {
  value: Exclude<T, Problem>;
  receipt: Receipt;
}

interface Job {
  handler: GroupHandler<unknown, unknown>;
  input: unknown;
  resolve(committed: Committed<unknown>): void;
  reject(error: unknown): void;
}

/** The jobs that wait for each tenant. A tenant is here exactly while its queue is being drained. */
const queues = () => singleton('writer', () => new Map<string, Job[]>());

async function commitTogether(tenantId: string, jobs: Job[]): Promise<void> {
  const groups = new Map<Job['handler'], Job[]>();
  for (const job of jobs) groups.set(job.handler, [...(groups.get(job.handler) ?? []), job]);
  const values = new Map<Job, unknown>();

  const { receipt, events } = await withTenant(tenantId, async (tx) => {
    const write = await Write.begin(tx, tenantId);
    for (const [handler, group] of groups) {
      const results = await handler(
        write,
        group.map((job) => job.input),
      );
      for (const [index, job] of group.entries()) values.set(job, results[index]);
    }
    return { receipt: await write.flush(), events: write.events };
  });

  for (const [job, value] of values) {
    if (isProblem(value)) job.reject(value);
    else job.resolve({ value, receipt });
  }
  deliver(tenantId, events);
  metrics().batchSize.observe(jobs.length);
}

async function commitBatch(tenantId: string, jobs: Job[]): Promise<void> {
  try {
    await commitTogether(tenantId, jobs);
  } catch (error) {
    // A connection lost during COMMIT leaves it unknown whether the batch took, so it must not run again.
    if (jobs.length === 1 || isDatabaseAway(error)) for (const job of jobs) job.reject(error);
    else for (const job of jobs) await commitBatch(tenantId, [job]);
  }
}

async function drain(tenantId: string, queue: Job[]): Promise<void> {
  do {
    // Lets the calls that have already arrived join, and keeps the embedded database from starving the loop.
    await new Promise((resolve) => setImmediate(resolve));
    await commitBatch(tenantId, queue.splice(0, MAX_BATCH));
  } while (queue.length > 0);
  queues().delete(tenantId);
}

/** Like `commit`, for a hot path: all concurrent inputs reach the handler together and share its queries. */
export function commitGrouped<I, T>(tenantId: string, handler: GroupHandler<I, T>, input: I) {
  return new Promise<Committed<T>>((resolve, reject) => {
    const job = { handler, input, resolve, reject } as Job;
    const queue = queues().get(tenantId);
    if (queue) queue.push(job);
    else {
      const fresh = [job];
      queues().set(tenantId, fresh);
      void drain(tenantId, fresh);
    }
  });
}

/**
 * The one way to change a tenant's data. Concurrent calls share a commit, under the lock of the tenant's head.
 *
 * `work` can run twice, when a batch rolls back, so it touches nothing but its `Write`. It returns a `Problem`
 * for a conflict: that is thrown to its caller after the commit, and spares the rest of the batch.
 */
export function commit<T>(tenantId: string, work: (write: Write) => Promise<T>): Promise<Committed<T>> {
  return commitGrouped(tenantId, async (write) => [await work(write)], undefined);
}

/** `commit`, for callers that have no use for the receipt. */
export async function write<T>(tenantId: string, work: (write: Write) => Promise<T>) {
  return (await commit(tenantId, work)).value;
}

export async function writesSettled(): Promise<void> {
  while (queues().size > 0) await new Promise((resolve) => setTimeout(resolve, 10));
}

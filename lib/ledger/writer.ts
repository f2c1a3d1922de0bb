import { isProblem, Problem } from '@/lib/core/errors';
import type { Receipt } from '@/lib/core/ledger/receipt';
import { deliver } from '@/lib/db/events';
import { isDatabaseAway } from '@/lib/db/faults';
import { withTenant } from '@/lib/db/transaction';
import { metrics } from '@/lib/runtime/metrics';
import { singleton } from '@/lib/runtime/singleton';
import { type Detour, Write } from './write';

export { SYSTEM, type Write } from './write';

const MAX_BATCH = 128;
/** Ends a write whose inputs change each time that it has let go of the lock. */
const MAX_DETOURS = 64;

/** Handles every queued input of its sort at once, and returns a result for each, in order. */
type GroupHandler<I, T> = (write: Write, inputs: I[]) => Promise<T[]>;

export interface Committed<T> {
  value: Exclude<T, Problem>;
  receipt: Receipt;
}

interface Job {
  handler: GroupHandler<unknown, unknown>;
  input: unknown;
  workedOut?: Map<string, unknown>;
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
    for (const job of jobs) for (const [key, result] of job.workedOut ?? []) write.workedOut.set(key, result);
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

/** By name, as with a `Problem`. */
const isDetour = (error: unknown): error is Detour => error instanceof Error && error.name === 'Detour';

async function takeDetour(tenantId: string, job: Job, { key, work }: Detour): Promise<void> {
  job.workedOut ??= new Map();
  if (job.workedOut.size >= MAX_DETOURS)
    throw new Problem(429, 'too_busy', 'Too much changed while this was being checked. Send it again.');
  job.workedOut.set(key, await work());
  enqueue(tenantId, job);
}

async function commitBatch(tenantId: string, jobs: Job[]): Promise<void> {
  try {
    await commitTogether(tenantId, jobs);
  } catch (error) {
    const [only] = jobs;
    if (only && jobs.length === 1 && isDetour(error)) takeDetour(tenantId, only, error).catch(only.reject);
    // A connection lost during COMMIT leaves it unknown whether the batch took, so it must not run again.
    else if (jobs.length === 1 || isDatabaseAway(error)) for (const job of jobs) job.reject(error);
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

function enqueue(tenantId: string, job: Job): void {
  const queue = queues().get(tenantId);
  if (queue) queue.push(job);
  else {
    const fresh = [job];
    queues().set(tenantId, fresh);
    void drain(tenantId, fresh);
  }
}

/** Like `commit`, for a hot path: all concurrent inputs reach the handler together and share its queries. */
export function commitGrouped<I, T>(tenantId: string, handler: GroupHandler<I, T>, input: I) {
  return new Promise<Committed<T>>((resolve, reject) => {
    enqueue(tenantId, { handler, input, resolve, reject } as Job);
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

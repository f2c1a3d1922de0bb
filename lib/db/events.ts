import { randomUUID } from 'node:crypto';
import { singleton } from '@/lib/runtime/singleton';

export const CHANNEL = 'doorward';
const SLOW_POLL_MS = 10_000;
const EVENTS_PER_NOTIFICATION = 30;

/** A hint that something changed. It holds ids and words from our own vocabulary, never a user's text. */
export interface ChangeEvent {
  topic: string;
  id: string;
  kind?: string;
  status?: string;
  /** Of a request: its agent. */
  agent?: string;
}

/** Called with no event when events may have been missed, or the server is stopping. */
type Listener = (event?: ChangeEvent) => void;

const bus = () =>
  singleton('events', () => ({
    replica: randomUUID(),
    stopping: false,
    listeners: new Map<string, Set<Listener>>(),
  }));

/** Listens to a tenant's events: all of them, or those about one thing. Returns the function that stops. */
export function subscribe(
  tenantId: string,
  about: Pick<ChangeEvent, 'topic' | 'id'> | 'all',
  listener: Listener,
) {
  const { listeners } = bus();
  const key = about === 'all' ? tenantId : `${tenantId} ${about.topic} ${about.id}`;
  const group = listeners.get(key) ?? new Set();
  listeners.set(key, group.add(listener));
  return () => {
    if (group.delete(listener) && group.size === 0) listeners.delete(key);
  };
}

export function deliver(tenantId: string, events: ChangeEvent[]): void {
  const { listeners } = bus();
  if (listeners.size === 0) return;
  for (const event of events) {
    for (const key of [tenantId, `${tenantId} ${event.topic} ${event.id}`]) {
      for (const listener of listeners.get(key) ?? []) listener(event);
    }
  }
}

/** The NOTIFY payloads that carry events to other replicas. Postgres limits each to 8,000 bytes. */
export function notificationsFor(tenantId: string, events: ChangeEvent[]): string[] {
  const payloads = [];
  for (let at = 0; at < events.length; at += EVENTS_PER_NOTIFICATION) {
    payloads.push(
      `${bus().replica}${JSON.stringify([tenantId, events.slice(at, at + EVENTS_PER_NOTIFICATION)])}`,
    );
  }
  return payloads;
}

export function receiveNotification(payload: string): void {
  const { replica } = bus();
  if (payload.startsWith(replica)) return;
  try {
    deliver(...(JSON.parse(payload.slice(replica.length)) as [string, ChangeEvent[]]));
  } catch {
    // Any client of the database can notify on the channel; waiters fall back on their slow poll.
  }
}

export function wakeEveryone(): void {
  for (const group of [...bus().listeners.values()]) for (const listener of [...group]) listener();
}

export const isStopping = (): boolean => bus().stopping;

/** Ends every wait with its present answer, so that a stopping server can drain. */
export function setStopping(stopping: boolean): void {
  bus().stopping = stopping;
  wakeEveryone();
}

interface Wait<T> {
  tenantId: string;
  about: Pick<ChangeEvent, 'topic' | 'id'>;
  seconds: number;
  signal?: AbortSignal;
  /** `news` is the latest event since the last look. */
  look(news?: ChangeEvent): Promise<T>;
  isDone(seen: T): boolean;
  /** Before each look but the first. It throws if the caller may no longer see. */
  admit(): Promise<void>;
  /** Asked in place of `look` when no event came, for waits that are too many to each look by themselves. */
  mayHaveChanged?(): Promise<boolean>;
}

/** Looks until it is done or the time is up, and returns what it saw last. Holds no connection in between. */
export async function waitFor<T>(wait: Wait<T>): Promise<T> {
  const { tenantId, about, seconds, signal, look, isDone, mayHaveChanged = async () => true } = wait;
  const deadline = Date.now() + seconds * 1000;
  let isWoken = false;
  let unread: ChangeEvent | undefined;
  let resume: (() => void) | undefined;
  const wake: Listener = (event) => {
    isWoken = true;
    unread = event ?? unread;
    resume?.();
  };
  const onAbort = () => wake();
  const unsubscribe = subscribe(tenantId, about, wake);
  signal?.addEventListener('abort', onAbort);
  try {
    for (let seen = await look(); ; ) {
      const left = deadline - Date.now();
      if (isDone(seen) || left <= 0 || isStopping()) return seen;
      if (!isWoken && !signal?.aborted) {
        let timer: NodeJS.Timeout | undefined;
        await new Promise<void>((resolve) => {
          resume = resolve;
          // All waits poll on the same beat, so that they can share a query.
          timer = setTimeout(resolve, Math.min(left, SLOW_POLL_MS - (Date.now() % SLOW_POLL_MS)));
        });
        clearTimeout(timer);
      }
      if (signal?.aborted) return seen;
      const news = unread;
      [isWoken, unread] = [false, undefined];
      if (!news && !(await mayHaveChanged())) continue;
      await wait.admit();
      seen = await look(news);
    }
  } finally {
    unsubscribe();
    signal?.removeEventListener('abort', onAbort);
  }
}

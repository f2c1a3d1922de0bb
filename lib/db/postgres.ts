import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { drizzle } from 'drizzle-orm/postgres-js';
import postgres, { type Sql } from 'postgres';
import { messageOf } from '@/lib/core/errors';
import { log } from '@/lib/runtime/log';
import { numberSetting, setting } from '@/lib/runtime/settings';
import type { Driver } from './driver';
import { CHANNEL, receiveNotification, wakeEveryone } from './events';
import { startWatchdog } from './watchdog';

const ANSWER_MS = 2500;
const ECHO_MS = 5000;

/** It sends no start-up parameter but the name, because a pooler refuses those that it does not know. */
const connect = (url: string, max = 1) =>
  postgres(url, {
    max,
    prepare: false,
    connect_timeout: 5,
    queue_timeout: 10,
    backoff: (attempt) => Math.min(0.1 * attempt, 1),
    onnotice: () => undefined,
    connection: { application_name: 'doorward' },
  });

/** Runs the first call to the server that a setting names, and blames that setting for a failure. */
async function reach<T>(name: string, call: PromiseLike<T>): Promise<T> {
  try {
    return await call;
  } catch (error) {
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    throw new Error(`Cannot reach the Postgres server in ${name}: ${messageOf(cause)}`);
  }
}

/** On a new connection, as the pool's may all be busy. A refusal is an answer too: nobody waits long for it. */
async function answers(url: string): Promise<boolean> {
  const client = connect(url);
  const heard = () => true;
  try {
    return await Promise.race([client`select 1`.then(heard, heard), sleep(ANSWER_MS, false, { ref: false })]);
  } finally {
    void client.end({ timeout: 0 });
  }
}

/** A pooler in transaction mode accepts LISTEN and then delivers nothing, so this sends itself a notification. */
async function listen(listener: Sql, pool: Sql): Promise<NodeJS.Timeout> {
  const echo = randomUUID();
  let unheard: NodeJS.Timeout | undefined;
  await listener.listen(
    CHANNEL,
    (payload) => (payload === echo ? clearTimeout(unheard) : receiveNotification(payload)),
    // Notifications sent while the connection was down are gone, so every waiter looks again when it is back.
    wakeEveryone,
    (error) => log.warn('The connection that listens for changes was lost', { error }),
  );
  const advice = 'Notifications do not arrive, so replicas hear of each other late. Set DATABASE_LISTEN_URL.';
  unheard = setTimeout(() => log.warn(advice), ECHO_MS).unref();
  await pool`select pg_notify(${CHANNEL}, ${echo})`;
  return unheard;
}

export async function openPostgres(url: string): Promise<Driver> {
  const listenUrl = setting('DATABASE_LISTEN_URL');
  const client = connect(url, numberSetting('DOORWARD_POOL_SIZE', 10));
  const listener = listenUrl ? connect(listenUrl) : client;
  const end = (timeout: number) => Promise.all([client.end({ timeout }), listener.end({ timeout })]);
  let unheard: NodeJS.Timeout;
  try {
    const backend = await reach('DATABASE_URL', client`select pg_backend_pid() as pid`);
    // A pooler greets with a process id of its own. Behind one, the next call may not find a prepared statement.
    client.options.prepare = backend[0]?.pid === backend.state.pid;
    unheard = await reach(listenUrl ? 'DATABASE_LISTEN_URL' : 'DATABASE_URL', listen(listener, client));
  } catch (error) {
    await end(0);
    throw error;
  }

  const db = drizzle(client);
  const { watch, stop } = startWatchdog(() => answers(url));
  const query: Driver['query'] = (text, params = []) =>
    watch(() => client.unsafe(text, params as never[], { prepare: true }));
  return {
    embedded: false,
    transaction: (work) =>
      watch((checkWanted) =>
        db.transaction(async (tx) => {
          checkWanted();
          const result = await work(tx);
          checkWanted();
          return result;
        }),
      ),
    query,
    // SQL cannot ask for the free space. These rows outgrow their memory, so they need a file of some 400 KB.
    async checkRoom() {
      await query(`select count(*) from generate_series(1,
        case when set_config('work_mem', '64kB', true) is not null then 30000 end)`);
    },
    async close() {
      stop();
      clearTimeout(unheard);
      await end(5);
    },
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import { Problem } from '@/lib/core/errors';
import { driver } from '@/lib/db/driver';
import { isStopping } from '@/lib/db/events';
import { instance } from '@/lib/db/schema/tenants';
import { withoutTenant } from '@/lib/db/transaction';
import { coalesce } from '@/lib/runtime/coalesce';
import { configuredUrl, host, isLoopback, setting, VERSION } from '@/lib/runtime/settings';

const ANSWER_MS = 4000;

/** A real write, because a read-only standby still answers reads. */
const probe = coalesce(async () => {
  await withoutTenant((tx) => tx.update(instance).set({ id: sql`id` }));
  await driver().checkRoom();
});

async function tooSlow(): Promise<never> {
  await sleep(ANSWER_MS, undefined, { ref: false });
  throw new Problem(503, 'database_unavailable', 'The database does not answer.');
}

export async function checkHealth() {
  if (isStopping()) throw new Problem(503, 'stopping', 'The server is stopping.');
  await Promise.race([probe(''), tooSlow()]);
  const isPrivate = isLoopback(host()) && !configuredUrl() && !setting('LS_WEB_TOKEN');
  return { ok: true, service: 'doorward', version: VERSION, token_required: !isPrivate };
}

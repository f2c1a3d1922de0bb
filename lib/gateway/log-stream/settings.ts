import { randomUUID } from 'node:crypto';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { badInput } from '@/lib/core/errors';
import { logStreams } from '@/lib/db/schema/ledger';
import { tenants } from '@/lib/db/schema/tenants';
import { withTenant } from '@/lib/db/transaction';
import { archivedAlready } from '@/lib/ledger/export';
import { write } from '@/lib/ledger/writer';
import { resolvePublic } from '@/lib/net/safe-fetch';
import { logsUrl } from '@/lib/notify/otlp';
import { encrypt } from '@/lib/runtime/secrets';
import type { LogStream, LogStreamBody } from '@/lib/wire/log-stream';
import { unschedule } from '../tasks/schedule';

export async function readLogStream(actor: Actor): Promise<LogStream> {
  requireScope(actor, 'admin');
  const { host, sent_seq, last_error } = logStreams;
  const [found] = await withTenant(actor.tenantId, (tx) =>
    tx.select({ host, sent_seq, last_error, head: tenants.head_seq }).from(logStreams).crossJoin(tenants),
  );
  if (!found) return { stream: null };
  const { head, ...stream } = found;
  return { stream: { ...stream, behind: head - stream.sent_seq } };
}

export async function setLogStream(actor: Actor, body: LogStreamBody): Promise<LogStream> {
  requireScope(actor, 'admin');
  const { url } = await resolvePublic(body.url);
  const id = randomUUID();
  const receiver = encrypt(JSON.stringify({ url: logsUrl(url), headers: body.headers }), id);
  await write(actor.tenantId, async (w) => {
    const head = w.tenant.head_seq;
    if ((body.after ?? 0) > head) return badInput(`after: the ledger ends at entry ${head}`);
    const { archived_seq } = w.tenant;
    if (body.after && body.after < archived_seq) return archivedAlready(archived_seq);
    const [before] = await w.tx.delete(logStreams).returning();
    const sent_seq = Math.max(archived_seq, body.after ?? before?.sent_seq ?? 0);
    await w.tx.insert(logStreams).values({ tenant_id: w.tenantId, id, receiver, host: url.host, sent_seq });
    // A mended address need not wait out the old one's back-off.
    await unschedule(w, 'log_stream.send', '');
    return w.append({ event: 'log_stream.set', actorId: actor.id, payload: { id, after: sent_seq } });
  });
  return readLogStream(actor);
}

export async function stopLogStream(actor: Actor): Promise<void> {
  requireScope(actor, 'admin');
  await write(actor.tenantId, async (w) => {
    for (const payload of await w.tx.delete(logStreams).returning({ id: logStreams.id }))
      w.append({ event: 'log_stream.stopped', actorId: actor.id, payload });
  });
}

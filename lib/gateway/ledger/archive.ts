import { and, between, eq, isNotNull, lt, max } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { badInput, conflict, Problem } from '@/lib/core/errors';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { MAX_BODY_BYTES } from '@/lib/core/limits';
import { ledgerEntries, logStreams } from '@/lib/db/schema/ledger';
import { tenants } from '@/lib/db/schema/tenants';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { exportArchive } from '@/lib/ledger/export';
import { readHead } from '@/lib/ledger/head';
import { signingKey } from '@/lib/ledger/signing';
import { write } from '@/lib/ledger/writer';
import { ARCHIVE_ENTRIES, type Archived } from '@/lib/wire/archive';
import { receiptFor } from '../traces/check-ledger';
import { dropArchived } from './drop';

/** An entry holds a proposal and its verdict. None is near this long. */
const LONGEST_LINE = 16 * MAX_BODY_BYTES;

/** The ledger is the log stream's queue, so what that has yet to send must stay. */
async function refusalForStream(tx: Tx, through: number) {
  const [stream] = await tx.select().from(logStreams).where(lt(logStreams.sent_seq, through));
  const detail = `The log stream has sent only up to entry ${stream?.sent_seq}. Let it catch up, or stop it.`;
  return stream && conflict('log_stream_behind', detail);
}

/** The server must never sign an archive of a chain that was rewritten from outside. */
async function assertSigned(tx: Tx, seq: number, generation: number): Promise<void> {
  const [entry] = await tx.select().from(ledgerEntries).where(eq(ledgerEntries.seq, seq));
  if (!entry || !receiptFor(entry, generation))
    throw new Problem(503, 'ledger_tampered', `Entry ${seq} is not signed by this server's key.`);
}

/** The oldest stretch that is not archived yet, as a signed file. It changes nothing. */
export async function* archiveLines(actor: Actor, before: Date): AsyncGenerator<string> {
  requireScope(actor, 'admin');
  const stretch = await withTenant(actor.tenantId, async (tx) => {
    const { tenant } = await readHead(tx, actor.tenantId);
    const after = tenant.archived_seq;
    const { seq, time, signature } = ledgerEntries;
    const [last] = await tx
      .select({ seq: max(seq) })
      .from(ledgerEntries)
      .where(and(between(seq, after + 1, after + ARCHIVE_ENTRIES), lt(time, before), isNotNull(signature)));
    if (!last?.seq)
      throw conflict(
        'nothing_to_archive',
        `The ledger has nothing to archive before ${before.toISOString()}.`,
      );
    await assertSigned(tx, last.seq, tenant.signing_generation);
    const refusal = await refusalForStream(tx, last.seq);
    if (refusal) throw refusal;
    return { after, through: last.seq };
  });
  yield* exportArchive(actor.tenantId, stretch.after, stretch.through);
}

async function* linesIn(file: ReadableStream<BufferSource> | null): AsyncGenerator<string> {
  const reader = file?.pipeThrough(new TextDecoderStream()).getReader();
  let open = '';
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = chunk.value.split('\n');
    lines[0] = open + lines[0];
    open = lines.pop() ?? '';
    if (open.length > LONGEST_LINE)
      throw badInput('This file is no archive. Nothing was dropped.', 'bad_archive');
    yield* lines;
  }
  yield open;
}

/** Takes the admin's saved copy back. Only when that verifies does its stretch leave the database. */
export async function acceptArchive(
  actor: Actor,
  file: ReadableStream<BufferSource> | null,
): Promise<Archived> {
  requireScope(actor, 'admin');
  const { tenantId } = actor;
  const lines = linesIn(file);
  // Not closed by a failure: the rest is read away, or the refusal would reach the client as a broken pipe.
  const unclosed = { [Symbol.asyncIterator]: () => ({ next: () => lines.next() }) };
  const result = await verifyLedger(unclosed, { publicKey: signingKey(tenantId, 1).publicKey });
  if (!result.ok) {
    for await (const _ of lines);
    const detail = `The archive fails at entry ${result.seq} (line ${result.line}): ${result.reason}. Nothing was dropped.`;
    throw badInput(detail, 'bad_archive');
  }
  const { after = 0, head: hash } = result;
  const last = after + result.entries;
  const through = await write(tenantId, async (w) => {
    // Sending a file again finishes a drop that was interrupted.
    if (last <= w.tenant.archived_seq) return w.tenant.archived_seq;
    if (after > w.tenant.archived_seq) {
      const detail = `This file starts after entry ${after}, and the archives so far end at ${w.tenant.archived_seq}.`;
      return conflict('archive_leaves_gap', `${detail} Nothing was dropped.`);
    }
    const isOurs = and(eq(ledgerEntries.seq, last), eq(ledgerEntries.hash, hash));
    if ((await w.tx.$count(ledgerEntries, isOurs)) === 0)
      return conflict(
        'archive_differs',
        `Entry ${last} of this file is not the ledger's. Nothing was dropped.`,
      );
    const refusal = await refusalForStream(w.tx, last);
    if (refusal) return refusal;
    await w.tx.update(tenants).set({ archived_seq: last }).where(eq(tenants.id, tenantId));
    w.tenant.archived_seq = last;
    w.append({ event: 'ledger.archived', actorId: actor.id, payload: { after, through: last, hash } });
    return last;
  });
  return { through, ...(await dropArchived(tenantId, through)) };
}

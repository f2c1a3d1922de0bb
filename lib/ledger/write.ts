import { randomUUID } from 'node:crypto';
import { type SQL, sql } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';
import { canonicalJson } from '@/lib/core/canonical';
import {
  entryHash,
  type Head,
  KEY_ROTATED,
  LEDGER_VERSION,
  OPENED,
  payloadHash,
  signedText,
} from '@/lib/core/ledger/format';
import type { Receipt } from '@/lib/core/ledger/receipt';
import { bulkInserts } from '@/lib/db/bulk';
import { driver } from '@/lib/db/driver';
import { CHANNEL, type ChangeEvent, notificationsFor } from '@/lib/db/events';
import { ledgerEntries, ledgerPayloads } from '@/lib/db/schema/ledger';
import { preparedRows, type Tx } from '@/lib/db/transaction';
import { readHead, rememberHead, type TenantRow } from './head';
import { signHead, signingKey, signWith } from './signing';

export const SYSTEM = 'system';

export interface NewEntry {
  /** `noun.verb`, such as `request.approved`. */
  event: string;
  actorId: string;
  requestId?: string;
  /** Masked already. Free text belongs only in entries with a request, which erasure can reach. */
  payload: object;
}

/** Undoes a write that would otherwise wait under the lock. The writer does the work, and runs the write again. */
export class Detour extends Error {
  override readonly name = 'Detour';

  constructor(
    readonly key: string,
    readonly work: () => Promise<unknown>,
  ) {
    super('This has to be worked out before the lock is taken.');
  }
}

/** One open transaction that holds a tenant's head. All that is done through it commits together. */
export class Write {
  readonly now: Date;
  readonly events: ChangeEvent[] = [];
  /** What earlier runs of these writes had worked out by a `Detour`. */
  readonly workedOut = new Map<string, unknown>();
  private head: Head;
  private rows = new Map<PgTable, Record<string, unknown>[]>();
  private announced = 0;

  private constructor(
    readonly tx: Tx,
    /** As it stands under the lock. */
    readonly tenant: TenantRow,
    private signed: Receipt,
  ) {
    this.head = signed;
    this.now = tenant.demo_clock ?? new Date();
  }

  static async begin(tx: Tx, tenantId: string): Promise<Write> {
    const { tenant, key, receipt } = await readHead(tx, tenantId, { lock: true });
    const write = new Write(tx, tenant, receipt);
    if (receipt.seq === 0)
      write.append({ event: OPENED, actorId: SYSTEM, payload: { public_key: key.publicKey } });
    return write;
  }

  get tenantId(): string {
    return this.tenant.id;
  }

  /** Adds a ledger entry, and returns its sequence number. */
  append({ event, actorId, requestId, payload }: NewEntry): number {
    const salt = randomUUID();
    const body = canonicalJson(payload);
    const entry = {
      v: LEDGER_VERSION,
      tenant_id: this.tenantId,
      seq: this.head.seq + 1,
      time: this.now.toISOString(),
      actor_id: actorId,
      event,
      request_id: requestId ?? null,
      payload_hash: payloadHash(salt, body),
      prev_hash: this.head.hash,
    };
    const { tenant_id, seq } = entry;
    this.head = { tenant_id, seq, hash: entryHash(entry) };
    this.queue(ledgerEntries, { ...entry, hash: this.head.hash });
    this.queue(ledgerPayloads, { tenant_id, seq, salt, body });
    return seq;
  }

  /** Inserts a whole row with the commit, in one statement with its fellows. Queries see it after `flush`. */
  insertLater<T extends PgTable>(table: T, row: T['$inferSelect']): void {
    this.queue(table, row);
  }

  /** The result of slow work, which never runs while the lock is held. `key` stands for all that it depends on. */
  outsideLock<T>(key: string, work: () => Promise<T>): T {
    if (!this.workedOut.has(key)) throw new Detour(key, work);
    return this.workedOut.get(key) as T;
  }

  /** Wakes waiters and consoles on every replica, once the commit is durable. */
  announce(event: ChangeEvent): void {
    this.events.push(event);
  }

  /** Moves to the next signing key, by an entry in which the old key signs the new. */
  rotateSigningKey(actorId: string): string {
    const old = signingKey(this.tenantId, this.tenant.signing_generation);
    const next = signingKey(this.tenantId, ++this.tenant.signing_generation);
    const signature = signWith(old, signedText('rotation', this.head, next.id));
    this.append({ event: KEY_ROTATED, actorId, payload: { public_key: next.publicKey, signature } });
    return next.publicKey;
  }

  /** Sends what is queued, in one statement, and returns the signed head. */
  async flush(): Promise<Receipt> {
    const steps: SQL[] = [];
    if (this.head.seq > this.signed.seq) {
      const generation = this.tenant.signing_generation;
      this.signed = signHead('receipt', this.head, signingKey(this.tenantId, generation));
      rememberHead(this.signed);
      const { seq, hash, key_id, signature } = this.signed;
      Object.assign(this.rows.get(ledgerEntries)?.at(-1) ?? {}, { key_id, signature });
      steps.push(sql`update tenants set head_seq = ${seq}, head_hash = ${hash}, head_signature = ${signature},
        signing_generation = ${generation} where id = ${this.tenantId}`);
    }
    for (const [table, rows] of this.rows) steps.push(...bulkInserts(table, rows));
    this.rows = new Map();

    const news = driver().embedded ? [] : notificationsFor(this.tenantId, this.events.slice(this.announced));
    this.announced = this.events.length;
    if (steps.length > 0 || news.length > 0) {
      const named = steps.map((step, index) => sql`${sql.raw(`step${index}`)} as (${step})`);
      const prefix = steps.length > 0 ? sql`with ${sql.join(named, sql`, `)}` : sql``;
      await preparedRows(
        this.tx,
        sql`${prefix}
        select pg_notify(${CHANNEL}, payload) from json_array_elements_text(${JSON.stringify(news)}::text::json) payload`,
      );
    }
    return this.signed;
  }

  private queue(table: PgTable, row: Record<string, unknown>): void {
    const rows = this.rows.get(table);
    if (rows) rows.push(row);
    else this.rows.set(table, [row]);
  }
}

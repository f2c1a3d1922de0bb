import { inArray, sql } from 'drizzle-orm';
import { idempotencyKeys, isJoinable, type RequestRow, requests } from '@/lib/db/schema/requests';
import { arrayOf, preparedRows } from '@/lib/db/transaction';
import type { Write } from '@/lib/ledger/writer';
import type { Case } from '../kinds/handler';
import { KnownSessions, keysOf } from '../sessions/facts';
import { stretchOf } from '../sessions/follow';
import { type Attempt, dayOf } from './tallies';

const KEY_DAYS = 30;

interface Keyed {
  subject: Case;
  attempt: Attempt;
  origin: RequestRow['origin'];
  keyHash?: string;
}

type KeyRow = typeof idempotencyKeys.$inferSelect;

const distinct = (values: (string | null | undefined)[]) => [
  ...new Set(values.flatMap((value) => value ?? [])),
];

/** Most batches have no precedent, so one narrow statement finds that out. */
async function probe({ tx, now }: Write, arrivals: Keyed[]) {
  const among = (field: keyof Attempt) => distinct(arrivals.map(({ attempt }) => attempt[field]));
  const digests = arrayOf(among('digest'));
  const keyHashes = distinct(arrivals.map(({ keyHash }) => keyHash));
  const sessionKeys = distinct(
    arrivals.flatMap(({ attempt, subject }) =>
      keysOf(stretchOf({ ...attempt, parent_id: subject.proposal.parent_id ?? null })),
    ),
  );
  const [found] = await preparedRows<Record<'ids' | 'keys' | 'sessions', string | null>>(
    tx,
    // By agent and session too, because a whole fleet may be waiting on the same command.
    sql`select
      (select json_agg(id) from requests
        where ${isJoinable} and (digest = any(${digests}) or original_digest = any(${digests}))
          and agent_id = any(${arrayOf(among('agent_id'), 'uuid')})
          and (session_id is null or session_id = any(${arrayOf(among('session_id'))}))
          and (expires_at > ${now.toISOString()} or (status = 'returned' and decided_at is null)))::text as ids,
      (select json_agg(idempotency_keys) from idempotency_keys
        where key_hash = any(${arrayOf(keyHashes)}))::text as keys,
      (select json_agg(json_build_array(session_key, read, refused)) from agent_sessions
        where session_key = any(${arrayOf(sessionKeys)}))::text as sessions`,
  );
  return {
    ids: JSON.parse(found?.ids ?? '[]') as string[],
    keys: JSON.parse(found?.keys ?? '[]') as KeyRow[],
    sessions: JSON.parse(found?.sessions ?? '[]') as [key: string, read: string, refused: string | null][],
  };
}

/** What one batch knows of earlier requests. It is fetched once, and kept up as the batch adds to it. */
export class Precedents {
  private constructor(
    private readonly write: Write,
    readonly joinable: RequestRow[],
    readonly byKey: Map<string, KeyRow>,
    readonly sessions: KnownSessions,
  ) {}

  static async fetch(write: Write, arrivals: Keyed[]): Promise<Precedents> {
    const { ids, keys, sessions } = await probe(write, arrivals);
    const joinable =
      ids.length === 0 ? [] : await write.tx.select().from(requests).where(inArray(requests.id, ids));
    const read = new Map(sessions.map(([key, text]) => [key, JSON.parse(text)]));
    const refused = new Map(sessions.map(([key, , text]) => [key, JSON.parse(text ?? '[]')]));
    const byKey = new Map(keys.map((key) => [key.key_hash, key]));
    return new Precedents(write, joinable, byKey, new KnownSessions(write.tx, read, refused, write));
  }

  remember({ keyHash, attempt, origin }: Keyed, requestId: string): void {
    if (!keyHash) return;
    const key = {
      tenant_id: this.write.tenantId,
      key_hash: keyHash,
      request_id: requestId,
      digest: attempt.digest,
      kept_until: origin === 'import' ? null : dayOf(this.write.now, KEY_DAYS),
    };
    this.byKey.set(keyHash, key);
    this.write.insertLater(idempotencyKeys, key);
  }
}

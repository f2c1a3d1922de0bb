import { isDeepStrictEqual } from 'node:util';
import { inArray } from 'drizzle-orm';
import { agentSessions } from '@/lib/db/schema/runs';
import type { Tx } from '@/lib/db/transaction';
import { summaryOf } from '@/lib/judges/session/reads';
import type { Write } from '@/lib/ledger/writer';
import type { SourceRead } from '@/lib/wire/runs';
import type { Refusal } from '@/lib/wire/session';
import { historyOf, type Stretch } from './history';
import { runKey, sessionKey } from './key';

/** A call can belong to a session and to a run. Each has a row of its own. */
function partsOf({ agentId, sessionId, runId }: Stretch): [key: string, part: Stretch][] {
  const parts: [string, Stretch][] = [];
  if (sessionId) parts.push([sessionKey(agentId, sessionId), { agentId, sessionId }]);
  if (runId) parts.push([runKey(agentId, runId), { agentId, runId }]);
  return parts;
}

export const keysOf = (stretch: Stretch): string[] => partsOf(stretch).map(([key]) => key);

const withoutTime = (read: SourceRead[]) => read.map(({ type, ref, flags }) => [type, ref, flags]);

/** The rows of some sessions, fetched once and kept up. Without a `write` it stores nothing. */
export class KnownSessions {
  constructor(
    private readonly tx: Tx,
    private readonly rows: Map<string, SourceRead[]>,
    private readonly refused: Map<string, Refusal[]>,
    private readonly write?: Write,
  ) {}

  static async fetch(tx: Tx, keys: string[], write?: Write): Promise<KnownSessions> {
    const rows =
      keys.length === 0
        ? []
        : await tx.select().from(agentSessions).where(inArray(agentSessions.session_key, keys));
    const read = new Map(rows.map((row) => [row.session_key, row.read]));
    return new KnownSessions(
      tx,
      read,
      new Map(rows.map((row) => [row.session_key, row.refused ?? []])),
      write,
    );
  }

  refusedIn(stretch: Stretch): Refusal[] {
    return keysOf(stretch).flatMap((key) => this.refused.get(key) ?? []);
  }

  /** What the stretch has read. Its history is read once, for a session that has no row yet. */
  async readBy(stretch: Stretch): Promise<SourceRead[]> {
    const read: SourceRead[] = [];
    for (const [key, part] of partsOf(stretch)) {
      if (!this.rows.has(key)) {
        await this.write?.flush();
        await this.store(key, summaryOf((await historyOf(this.tx, part)).read));
      }
      read.push(...(this.rows.get(key) ?? []));
    }
    return summaryOf(read.sort((a, b) => a.at.localeCompare(b.at)));
  }

  /** A session with no row is left alone: its history will show these. */
  async add(stretch: Stretch, sources: SourceRead[]): Promise<void> {
    for (const key of sources.length > 0 ? keysOf(stretch) : []) {
      const before = this.rows.get(key);
      if (!before) continue;
      const after = summaryOf([...before, ...sources]);
      if (!isDeepStrictEqual(withoutTime(before), withoutTime(after))) await this.store(key, after);
    }
  }

  /** That a source was read stays, so that erasing cannot make a session trusted again. */
  async eraseNames(): Promise<void> {
    for (const [key, read] of this.rows) {
      if (read.some(({ ref }) => ref !== 'erased'))
        await this.store(
          key,
          read.map((source) => ({ ...source, ref: 'erased' })),
        );
    }
  }

  private async store(session_key: string, read: SourceRead[]): Promise<void> {
    this.rows.set(session_key, read);
    await this.write?.tx
      .insert(agentSessions)
      .values({ tenant_id: this.write.tenantId, session_key, read })
      .onConflictDoUpdate({ target: [agentSessions.tenant_id, agentSessions.session_key], set: { read } });
  }
}

export async function addReads(write: Write, stretch: Stretch, sources: SourceRead[]): Promise<void> {
  if (sources.length > 0)
    await (await KnownSessions.fetch(write.tx, keysOf(stretch), write)).add(stretch, sources);
}

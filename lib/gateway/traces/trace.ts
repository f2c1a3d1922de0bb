import { inArray } from 'drizzle-orm';
import { type Actor, hasScope } from '@/lib/auth/actor';
import { isUuid } from '@/lib/core/parse';
import { keys, users } from '@/lib/db/schema/access';
import type { RequestRow } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import { SYSTEM } from '@/lib/ledger/writer';
import type { JudgedUnder, RequestTrace } from '@/lib/wire/traces';
import { readExecution } from '../apps/read';
import { findRequest } from '../requests/read';
import { checkLedger } from './check-ledger';
import { bringsVerdict, entriesOf, type StoredEntry } from './entries';
import { rejudge } from './rejudge';
import { stepsOf } from './steps';

/** A vote keeps its voter's name, which outlasts their membership. */
async function actorNames(tx: Tx, { votes }: RequestRow, entries: StoredEntry[]) {
  const names = new Map([
    [SYSTEM, 'Doorward'],
    ['key:local', 'local'],
  ]);
  for (const [prefix, table] of [
    ['key:', keys],
    ['user:', users],
  ] as const) {
    const ids = entries
      .flatMap(({ entry: { actor_id } }) =>
        actor_id.startsWith(prefix) ? actor_id.slice(prefix.length) : [],
      )
      .filter(isUuid);
    if (ids.length === 0) continue;
    const rows = await tx
      .select({ id: table.id, name: table.name })
      .from(table)
      .where(inArray(table.id, ids));
    for (const { id, name } of rows) names.set(prefix + id, name);
  }
  for (const { actor_id, name } of votes) names.set(actor_id, name);
  return names;
}

function firstJudging(entries: StoredEntry[]): JudgedUnder | undefined {
  const [first, later] = entries.filter(bringsVerdict);
  if (!first?.payload || !later) return undefined;
  const { verdict, policy_version, engine_version } = first.payload as JudgedUnder;
  return { verdict, policy_version, engine_version };
}

/** A request of any kind, step by step, judged again and checked against the ledger. It changes nothing. */
export async function readTrace(actor: Actor, id: string): Promise<RequestTrace> {
  const { row, request } = await findRequest(actor, id);
  const { first, ...record } = await withTenant(actor.tenantId, async (tx) => {
    const { entries, omitted } = await entriesOf(tx, actor.tenantId, row.id);
    const names = await actorNames(tx, row, entries);
    // Until it is decided, a drill must read like any other request.
    const isDisguised = row.origin === 'drill' && row.status === 'held';
    if (isDisguised && entries[0]) names.set(entries[0].entry.actor_id, request.agent.name);
    const told = entries.filter(({ entry }) => !(isDisguised && entry.event.includes('drill')));
    return {
      steps: stepsOf(row, told, names),
      omitted_entries: omitted,
      first: firstJudging(entries),
      ledger: await checkLedger(tx, row, entries),
    };
  });
  const showsFrames = row.kind === 'app_action' && hasScope(actor, 'read');
  return {
    request,
    ...record,
    replay: { first, ...(await rejudge(row, Math.max(actor.policyVersion, row.policy_version))) },
    execution: showsFrames ? await readExecution(actor, row.id) : null,
  };
}

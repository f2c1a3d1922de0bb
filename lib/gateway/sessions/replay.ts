import { setImmediate } from 'node:timers/promises';
import { and, asc, eq, gt } from 'drizzle-orm';
import type { Actor } from '@/lib/auth/actor';
import { notFound } from '@/lib/core/errors';
import { requests } from '@/lib/db/schema/requests';
import { withTenant } from '@/lib/db/transaction';
import type { SessionReplay } from '@/lib/wire/traces';
import { selectPage, visibleTo } from '../requests/read';
import { rejudge } from '../traces/rejudge';
import { storedSessionId } from './key';

const PAGE = 50;
const MOST_REQUESTS = 5000;

/** Judges a session's requests under today's policy, oldest first. It changes nothing and asks no model. */
export async function replaySession(
  actor: Actor,
  sessionId: string,
  agentId?: string,
): Promise<SessionReplay> {
  const inSession = and(
    visibleTo(actor),
    eq(requests.session_id, storedSessionId(sessionId)),
    agentId ? eq(requests.agent_id, agentId) : undefined,
  );
  const policy_version = actor.policyVersion;
  const replay: SessionReplay = { policy_version, judged: 0, skipped: 0, complete: false, changes: [] };
  let after = 0;
  while (!replay.complete && replay.judged + replay.skipped < MOST_REQUESTS) {
    const where = and(inSession, gt(requests.seq, after));
    const { found, last } = await withTenant(actor.tenantId, (tx) => selectPage(tx, where, PAGE, false, asc));
    replay.complete = last === undefined;
    for (const { row } of found) {
      // Live requests go first.
      await setImmediate();
      const today = (await rejudge(row, policy_version)).today?.verdict;
      replay[today ? 'judged' : 'skipped']++;
      if (today && today.decision !== row.decision)
        replay.changes.push({
          request_id: row.id,
          stored: row.decision,
          today: today.decision,
          reason: today.reason,
        });
      after = row.seq;
    }
  }
  if (after === 0) throw notFound('session');
  return replay;
}

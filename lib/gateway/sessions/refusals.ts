import { eq } from 'drizzle-orm';
import type { RequestRow } from '@/lib/db/schema/requests';
import { agentSessions } from '@/lib/db/schema/runs';
import type { Write } from '@/lib/ledger/writer';
import type { Refusal } from '@/lib/wire/session';
import type { Change } from '../kinds/handler';
import { policyAt } from '../policy/stored-policy';
import { readRefusal } from '../side-thread';
import { sessionKey } from './key';

const MOST_KEPT = 20;

async function amend(write: Write, key: string, change: (refused: Refusal[]) => Refusal[]): Promise<void> {
  const isSession = eq(agentSessions.session_key, key);
  const [row] = await write.tx
    .select({ refused: agentSessions.refused })
    .from(agentSessions)
    .where(isSession);
  const refused = change(row?.refused ?? []).slice(-MOST_KEPT);
  await write.tx.update(agentSessions).set({ refused }).where(isSession);
}

/** A person ends a refusal by lifting it, or by approving a second try. */
function forgiven({ event, after }: Change): string | undefined {
  if (event === 'request.lifted') return after.id;
  if (after.status !== 'approved' || after.original_digest !== null) return undefined;
  return after.verdict.findings.find((finding) => finding.earlier_request_id)?.earlier_request_id;
}

const isRefused = (row: RequestRow | null): row is RequestRow & { status: Refusal['status'] } =>
  row?.status === 'denied' || row?.status === 'blocked';

/** Keeps what a session was denied or blocked, for the rule on second tries. */
export async function followRefusals(write: Write, change: Change): Promise<void> {
  const { before, after } = change;
  const { proposal, session_id, origin } = after;
  if (proposal?.kind !== 'tool_call' || !session_id || origin !== 'live') return;
  const key = () => sessionKey(after.agent_id, session_id);
  const ended = forgiven(change);
  if (ended)
    return amend(write, key(), (refused) => refused.filter(({ request_id }) => request_id !== ended));
  if (!isRefused(after) || isRefused(before)) return;
  const policy = await policyAt(write.tenantId, after.policy_version, write.tx);
  const { words, aims } = await readRefusal(write, proposal, policy, after.verdict.findings);
  const refusal = { request_id: after.id, status: after.status, words, aims };
  if (aims.length > 0)
    await amend(write, key(), (refused) => [...refused.filter((one) => one.words !== words), refusal]);
}

import { type Actor, requireAgent } from '@/lib/auth/actor';
import { conflict, notFound } from '@/lib/core/errors';
import type { RequestRow } from '@/lib/db/schema/requests';
import { contextPackOf, promptOf } from '@/lib/judges/run/context-pack';
import { replacementsAt } from '@/lib/judges/run/handling';
import { stagesOfPrompt } from '@/lib/judges/run/index';
import { contentOf } from '@/lib/judges/run/plan';
import { storedDetail } from '@/lib/judges/stored';
import type { Write } from '@/lib/ledger/writer';
import type { Run } from '@/lib/wire/kinds/run';
import type { StartedRun } from '@/lib/wire/runs';
import { actOnOwn, wrongStatus } from '../requests/act';
import { digestOf, hashIdempotencyKey } from '../requests/digest';
import { judgeAgain } from '../requests/judging';
import { spend } from '../requests/redeem';
import { planOf } from '../sessions/governance';
import { redact } from '../side-thread';
import { governanceFor } from './screen';

/** A run starts on the adapter that was shown, and an allowed one only while it still needs no person. */
async function hasDrifted(write: Write, request: RequestRow): Promise<boolean> {
  const { columns } = await judgeAgain(write, request);
  if (columns.verdict.status === 'blocked') return false;
  const isSameAdapter = planOf(columns)?.adapter?.id === planOf(request)?.adapter?.id;
  return !isSameAdapter || (request.status === 'allowed' && columns.verdict.status !== 'allowed');
}

/** Spends an allowed or approved run, once, and builds what its runtime may be given. */
export async function startRun(
  actor: Actor,
  id: string,
  raw: Run,
  idempotencyKey?: string,
): Promise<StartedRun> {
  const digest = digestOf(actor.tenantId, raw);
  const key = idempotencyKey ? hashIdempotencyKey(requireAgent(actor).id, idempotencyKey) : null;
  const request = await actOnOwn(actor, id, async (write, row) => {
    if (row.kind !== 'run') return notFound('run');
    if (row.erased_at) return conflict('erased', 'This run has been erased.');
    if (row.outcome) return conflict('finished', 'This run has finished.');
    const isRepeat = row.status === 'redeemed' && key !== null && row.redeem_key === key;
    if (row.status !== 'allowed' && row.status !== 'approved' && !isRepeat)
      return wrongStatus(row, 'approved');
    if (row.digest !== digest)
      return conflict('digest_mismatch', 'This is not the run that was judged. Nothing was spent.');
    if (isRepeat) return row;
    if (await hasDrifted(write, row))
      return conflict(
        'registry_changed',
        'The registry or the policy has changed since this run was judged. Propose it again.',
      );
    return spend(write, actor.id, row, key);
  });

  const plan = storedDetail('run', request);
  const governed = await governanceFor(actor, { run_id: request.id });
  const adapter = governed.adapters.find((known) => known.id === plan?.adapter?.id);
  if (!plan || !adapter) throw notFound('adapter');
  let content = contentOf(raw);
  const keying = { tenantId: actor.tenantId, scope: request.id };
  for (const stage of stagesOfPrompt(adapter))
    content = (await redact(actor.tenantId, content, replacementsAt(stage, governed), keying)).value;
  return {
    run_id: request.id,
    adapter,
    side_effect_level: plan.side_effect_level,
    prompt: promptOf(content, plan),
    context_pack: contextPackOf(request, content, plan),
    counts: plan.redactions,
  };
}

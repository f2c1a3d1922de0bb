import { type Actor, requireAgent } from '@/lib/auth/actor';
import { conflict, isProblem, notFound } from '@/lib/core/errors';
import { digestOfResult } from '@/lib/judges/run/receipt-formats';
import { maskJson } from '@/lib/masking';
import type { FinishedRun, FinishRunBody, Redacted } from '@/lib/wire/runs';
import { actOnOwn, wrongStatus } from '../requests/act';
import { recordOutcome } from '../requests/outcome';
import { findRequest } from '../requests/read';
import { toWire } from '../requests/view';
import { wentAhead } from '../sessions/governance';
import { assembleRun, type RunReport, readRun } from './records';
import { governanceOrFault, resultAgain, screen } from './screen';

const withheld = (reason: string): Redacted => ({
  status: 'blocked',
  texts: [],
  counts: {},
  flags: [],
  reason,
});

/** Step 7: redacts the result, keeps only its digest, and writes the run's records to the ledger. */
export async function finishRun(actor: Actor, id: string, body: FinishRunBody): Promise<FinishedRun> {
  const { row } = await findRequest(actor, id);
  if (row.kind !== 'run' || row.agent_id !== requireAgent(actor).id) throw notFound('run');
  if (!wentAhead(row)) throw wrongStatus(row, 'redeemed');
  const { ok, result: text = '', ...reported } = body;
  const finished = async (result: Redacted) => ({ result, receipt: (await readRun(actor, id)).receipt });

  if (row.outcome) {
    const { result_digest, blocked_because } = (row.outcome.detail ?? {}) as Partial<RunReport>;
    if (blocked_because) return finished(withheld(blocked_because));
    const again = await resultAgain(actor, row, text);
    if (row.outcome.ok === ok && result_digest === digestOfResult(again.texts.join('')))
      return finished(again);
    throw conflict('outcome_recorded', 'This run has finished with a different result.');
  }

  // With its adapter gone or disabled, no policy says what may be released. The run ends, without its result.
  const { fault } = await governanceOrFault(actor, { run_id: row.id });
  if (fault?.code === 'inactive_run') throw conflict(fault.code, fault.sentence);
  const result = fault
    ? withheld(fault.sentence)
    : await screen(actor, {
        stage: 'before_artifact',
        texts: [text],
        run_id: row.id,
        session_id: row.proposal?.session_id,
      });
  if (result.status === 'held') return { result, receipt: null };
  const isReleased = result.status === 'released';
  const report: RunReport = {
    ...maskJson(reported),
    ...(isReleased
      ? { result_digest: digestOfResult(result.texts.join('')) }
      : { error_code: fault?.code ?? 'artifact_blocked', blocked_because: result.reason }),
  };

  await actOnOwn(actor, id, async (write, current) => {
    const done = await recordOutcome(write, actor.id, current, { ok: ok && isReleased, detail: report });
    if (isProblem(done) || current.outcome) return done;
    const { receipt, sources, artifact, provenance } = await assembleRun(
      write.tx,
      done,
      toWire(done, await write.flush()),
    );
    write.append({
      event: 'run.recorded',
      actorId: actor.id,
      requestId: done.id,
      payload: { receipt, sources, artifact, provenance },
    });
    return done;
  });
  return finished(result);
}

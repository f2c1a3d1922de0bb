import type { Answer } from '../agents/client';
import { hasOpenCheckpoint } from '../checkpoints/open';
import { findRepository } from '../repository';
import { changedFiles } from './changes';
import { sessionName } from './event';
import { reportDeclined } from './hand-over';
import { looseEnds, type TurnFacts } from './loose-ends';
import { modeOf, type Setting } from './setting';
import { uploadSpool } from './spool';
import { lastPrompt } from './transcript';

async function changesInTurn({ caller, event, session: { turn } }: Setting): Promise<TurnFacts['changes']> {
  // With no prompt noted, nothing is known to have been changed before.
  const root = turn.started_at === undefined ? findRepository(event.cwd)?.root : turn.repo?.root;
  const changed = root && (await changedFiles(root, caller.env));
  if (!changed) return undefined;
  const before = new Set(turn.repo?.at_start);
  return { root, paths: changed.filter((path) => !before.has(path)) };
}

/** When the agent wants to end its turn: outside shadow mode, refuses once for each loose end. */
export async function stop(setting: Setting): Promise<Answer> {
  const { event, session, connection, cached, local } = setting;
  if (hasOpenCheckpoint(setting.caller.env, sessionName(event)))
    await (await import('./checkpoint')).afterTurn(setting);
  await reportDeclined(setting);
  if (connection) await uploadSpool(connection, setting.keyFolder).catch(() => undefined);
  if (modeOf(setting) === 'shadow' || event.stoppedBefore) return {};

  const { started_at = 0, goal } = session.turn;
  const calls = session.calls().filter(({ at }) => at >= started_at);
  const found = looseEnds({
    calls,
    goal: goal ?? (event.transcript && lastPrompt(event.transcript)),
    requireTests: cached?.document.require_tests === true || local.policy?.require_tests === true,
    // What changed in a turn with no tool call is the person's own work.
    changes: calls.length > 0 ? await changesInTurn(setting) : undefined,
  });
  const untold = found.filter(({ subject }) => session.firstTime(`loose end: ${subject}`));
  if (untold.length === 0) return {};
  const lines = untold.map(({ text }) => `- ${text}`);
  return {
    refusal: ['Doorward: before you finish, settle these or tell the user about them.', ...lines].join('\n'),
  };
}

import { relative } from 'node:path';
import type { OutcomeBody } from '@/lib/wire/request';
import type { Answer } from '../agents/client';
import { CODING_CLIENTS } from '../agents/clients';
import { hasOpenCheckpoint } from '../checkpoints/open';
import { isInside } from '../folders';
import { mayHaveRun, noteOf } from './calls';
import { sessionName, toolUseOf } from './event';
import { callGateway, isAwayOrBusy, isGatewayError } from './gateway';
import type { CallNote } from './notes';
import type { Setting } from './setting';
import { addOutcomeToRecord, spoolOutcome, uploadSpool } from './spool';

const NOTES_BYTES = 1 << 18;
const READS_OUTSIDE = /^(?:WebFetch|WebSearch|mcp__)/;
const CHANGES_INDEX = /\bgit\b.*\b(?:commit|stash|reset|checkout|restore|switch|clean|merge|rebase)\b/;

export async function report(
  { connection, keyFolder }: Setting,
  call: CallNote,
  outcome: OutcomeBody,
): Promise<void> {
  if (call.offline) addOutcomeToRecord(keyFolder, call.request_id, outcome);
  if (!connection) return;
  try {
    if (!call.offline)
      await callGateway(connection, 'POST', `/v1/requests/${call.request_id}/outcome`, { body: outcome });
    await uploadSpool(connection, keyFolder);
  } catch (error) {
    if (isGatewayError(error) && error.status === 409) return; // A second copy of the hook has reported it.
    if (!isAwayOrBusy(error)) throw error;
    if (!call.offline) spoolOutcome(keyFolder, call.request_id, outcome);
  }
}

/** Keeps the list of uncommitted files current, and starts git only after git itself has changed them. */
async function trackChanges({ caller, session }: Setting, { text, files = [] }: CallNote): Promise<void> {
  const { repo } = session.turn;
  if (!repo) return;
  const written = files.filter((path) => isInside(repo.root, path)).map((path) => relative(repo.root, path));
  const changed = CHANGES_INDEX.test(text)
    ? await (await import('./changes')).changedFiles(repo.root, caller.env)
    : written.length > 0 && [...new Set([...repo.changed, ...written])];
  if (changed) session.updateTurn({ repo: { ...repo, changed } });
}

/** After a tool call: puts its outcome on its own request. */
export async function post(setting: Setting): Promise<Answer> {
  const { event, session } = setting;
  const use = toolUseOf(event);
  const call = noteOf(session.calls(NOTES_BYTES), use);
  const answer: Answer = READS_OUTSIDE.test(use.tool)
    ? await (await import('./output')).inspectOutput(setting, use)
    : {};
  if (!call || !mayHaveRun(call)) return answer;

  const outcome = {
    ...(await CODING_CLIENTS[event.client].readOutcome(event.payload, use)),
    ran: call.handed_over,
  };
  session.note({ call: call.call, outcome });
  const files = hasOpenCheckpoint(setting.caller.env, sessionName(event), call.call)
    ? await (await import('./checkpoint')).afterCall(setting, call, use.input.run_in_background === true)
    : undefined;
  await Promise.all([report(setting, call, { ...outcome, files }), trackChanges(setting, call)]);
  return call.untold ? { note: [call.untold, answer.note].filter(Boolean).join('\n') } : answer;
}

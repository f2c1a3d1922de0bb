import { relative } from 'node:path';
import { isRecord } from '@/lib/core/json';
import type { OutcomeBody } from '@/lib/wire/request';
import type { Connection } from '../credentials';
import { isInside } from '../folders';
import type { Answer } from './answer';
import { callName } from './calls';
import { type HookEvent, type ToolUse, toolUseOf } from './event';
import { callGateway, isAway, isGatewayError } from './gateway';
import type { CallNote } from './session';
import type { Setting } from './setting';
import { addOutcomeToRecord, spoolOutcome, uploadSpool } from './spool';
import { loggedExitCode } from './transcript';

const NOTES_BYTES = 1 << 18;
const READS_OUTSIDE = /^(?:WebFetch|WebSearch|mcp__)/;
const CHANGES_INDEX = /\bgit\b.*\b(?:commit|stash|reset|checkout|restore|switch|clean|merge|rebase)\b/;

/** How a call ended. Its output is never reported: it may hold secrets and source files. */
async function outcomeOf({ client, payload, transcript }: HookEvent, use: ToolUse): Promise<OutcomeBody> {
  const response = isRecord(payload.tool_response) ? payload.tool_response : {};
  const failed = (payload.hook_event_name ?? payload.event) === 'PostToolUseFailure';
  const interrupted = payload.is_interrupt === true || response.interrupted === true;
  const isShell = use.tool === 'Bash' || use.tool === 'shell';

  const inError = /^Exit code (-?\d+)/.exec(String(payload.error))?.[1];
  let exitCode = [response.exit_code, response.exitCode, Number(inError)].find(Number.isInteger) as
    | number
    | undefined;
  if (exitCode === undefined && isShell && client === 'codex') {
    exitCode = transcript && use.id ? await loggedExitCode(transcript, use.id) : undefined;
    if (exitCode === undefined) return { ok: true, summary: 'It ran; Codex gave no exit code.' };
  }
  if (use.input.run_in_background === true && !failed)
    return { ok: true, summary: 'Started in the background.' };
  // Claude Code and Goose report any other exit code as a failure.
  if (isShell && !failed && !interrupted) exitCode ??= 0;
  const ok = !failed && !interrupted && !exitCode && response.isError !== true && response.is_error !== true;
  return { ok, exit_code: exitCode, summary: interrupted ? 'Interrupted.' : undefined };
}

async function report(
  connection: Connection | undefined,
  call: CallNote,
  outcome: OutcomeBody,
): Promise<void> {
  if (call.offline) addOutcomeToRecord(connection?.token, call.request_id, outcome);
  if (!connection) return;
  try {
    if (!call.offline)
      await callGateway(connection, 'POST', `/v1/requests/${call.request_id}/outcome`, { body: outcome });
    await uploadSpool(connection);
  } catch (error) {
    if (isGatewayError(error) && error.status === 409) return; // A second copy of the hook has reported it.
    if (!isAway(error) && !(isGatewayError(error) && error.status === 429)) throw error;
    if (!call.offline) spoolOutcome(connection.token, call.request_id, outcome);
  }
}

/** Keeps the list of uncommitted files current, and starts git only after git itself has changed them. */
async function trackChanges({ session }: Setting, { text, files = [] }: CallNote): Promise<void> {
  const { repo } = session.turn;
  if (!repo) return;
  const written = files.filter((path) => isInside(repo.root, path)).map((path) => relative(repo.root, path));
  const changed = CHANGES_INDEX.test(text)
    ? await (await import('./changes')).changedFiles(repo.root)
    : written.length > 0 && [...new Set([...repo.changed, ...written])];
  if (changed) session.updateTurn({ repo: { ...repo, changed } });
}

/** After a tool call: puts its outcome on its own request. */
export async function post(setting: Setting): Promise<Answer> {
  const { event, session, connection } = setting;
  const use = toolUseOf(event);
  const call = session.calls(NOTES_BYTES).find((note) => note.call === callName(use));
  const answer = READS_OUTSIDE.test(use.tool)
    ? await (await import('./output')).inspectOutput(setting, use)
    : {};
  if (!call || (call.status !== 'allowed' && call.status !== 'redeemed')) return answer;

  const outcome = await outcomeOf(event, use);
  session.note({ call: call.call, outcome });
  await Promise.all([report(connection, call, outcome), trackChanges(setting, call)]);
  return answer;
}

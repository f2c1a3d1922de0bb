import { isDeepStrictEqual } from 'node:util';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { GateRequest } from '@/lib/wire/request';
import type { Answer, ToolUse } from '../agents/client';
import { CODING_CLIENTS } from '../agents/clients';
import type { Connection } from '../credentials';
import { printable } from '../terminal';
import { callName, describeCall } from './calls';
import { toolUseOf } from './event';
import { callForRequest, callGateway, isGatewayError, isOutage, withinRateLimit } from './gateway';
import { asksItsUser, handOver } from './hand-over';
import { awaitDecision, redeem, withdraw } from './hold';
import * as say from './messages';
import { fetchPolicy, isStale } from './policy-cache';
import { proposalFor } from './proposal';
import { isPlainlyReadOnly } from './read-only';
import type { Setting } from './setting';
import { uploadSpool } from './spool';
import { helperBegan } from './start-helper';

type Connected = Setting & { connection: Connection };

const FIT_FOR_A_HEADER = /^[\x21-\x7e]{1,200}$/;
const SPENT: GateRequest['status'][] = ['redeemed', 'expired', 'withdrawn'];

/** Some clients number their calls anew in each session. */
function idempotencyKeyOf({ event }: Setting, { id }: ToolUse): string | undefined {
  const key = id && [event.sessionId, id].filter(Boolean).join(':');
  return key && FIT_FOR_A_HEADER.test(key) ? key : undefined;
}

/** A second copy of the hook has just left this very call to the terminal. */
const isBeingAsked = (request: GateRequest) => request.handed_to_terminal === true && !request.outcome;

/** The resident helper redeemed it for this very call, and died before it could answer. */
function isUnanswered({ caller, session }: Setting, { id, status }: GateRequest): boolean {
  const began = helperBegan(caller.env);
  if (!began || status !== 'redeemed') return false;
  return session.calls().some(({ request_id, at, outcome }) => request_id === id && at >= began && !outcome);
}

async function submit(setting: Connected, body: ToolCall, idempotencyKey?: string): Promise<GateRequest> {
  const request = await withinRateLimit(() =>
    callForRequest(setting.connection, 'POST', '/v1/requests', { body, idempotencyKey, patient: true }),
  ).catch((error) => {
    if (idempotencyKey && isGatewayError(error) && [409, 422].includes(error.status)) return undefined;
    throw error;
  });
  // An id that comes again, for another action or after its approval was spent, is a new call.
  const isSpent =
    request && SPENT.includes(request.status) && !isBeingAsked(request) && !isUnanswered(setting, request);
  if (!request || (idempotencyKey && isSpent)) return submit(setting, body);
  return request;
}

/** Neither may change the answer: what fails here is tried again by the next hook. */
async function catchUp({ connection, keyFolder, cached }: Connected, request: GateRequest): Promise<void> {
  await Promise.allSettled([
    isStale(cached, request) && fetchPolicy(connection, keyFolder, request.mode),
    uploadSpool(connection, keyFolder),
  ]);
}

function note(
  { session }: Setting,
  use: ToolUse,
  { id, status, decision, mode, proposal, handed_to_terminal }: GateRequest,
): void {
  if (proposal?.kind !== 'tool_call') return;
  const call = { call: callName(use), at: Date.now(), request_id: id, status, decision, mode };
  session.note({ ...call, handed_over: handed_to_terminal || undefined, ...describeCall(proposal) });
}

async function hold(setting: Connected, held: GateRequest, deadline: number) {
  const { caller, connection } = setting;
  let hideBanner: (() => void) | undefined;
  const release = caller.onAbandoned(() => {
    hideBanner?.();
    return withdraw(connection, held.id);
  });
  try {
    const what = printable(`Doorward holds this call: ${held.reason}`);
    caller.log(`${what}\nDoorward: waiting for a person at ${held.url}`);
    hideBanner = await (await import('./banner')).showBanner(setting, [what, held.url]);
    return await awaitDecision(connection, held, deadline);
  } finally {
    hideBanner?.();
    release();
  }
}

async function spend(
  setting: Connected,
  use: ToolUse,
  proposal: ToolCall,
  request: GateRequest,
  deadline: number,
): Promise<Answer> {
  const edit = request.edited && request.proposal?.kind === 'tool_call' ? request.proposal : proposal;
  const editedInput = isDeepStrictEqual(edit.input, proposal.input) ? undefined : edit.input;
  const { client, payload } = setting.event;
  const otherCall = edit.tool !== proposal.tool || edit.cwd !== proposal.cwd;
  // The approval stays unspent, and the call that the model makes next joins it.
  if (otherCall || (editedInput && !CODING_CLIENTS[client].canRunEdits(payload)))
    return { refusal: say.replaced(request, edit) };

  // The machine may have changed while the person decided.
  if (request.status === 'approved' && (proposal.context?.survey || editedInput)) {
    const { withSurvey, outgrown } = await import('./look');
    const now = await withSurvey(setting, use, { ...proposal, input: edit.input });
    const shown = request.proposal?.kind === 'tool_call' ? request.proposal.context?.survey : undefined;
    const change = outgrown(shown ?? {}, now.context?.survey ?? {}, request.edited);
    if (change) {
      await callGateway(setting.connection, 'POST', `/v1/requests/${request.id}/withdraw`, { body: {} });
      setting.caller.log(`Doorward: asking again, since the approval no longer covers this. ${change}.`);
      return decide(setting, use, editedInput ? await withSurvey(setting, use, proposal) : now, deadline);
    }
  }

  const key = idempotencyKeyOf(setting, use) ?? `hook:${Date.now()}:${Math.random()}`;
  const result = await redeem(
    setting.connection,
    request.id,
    { ...proposal, input: edit.input },
    key,
    deadline,
  );
  if (!result) return { refusal: say.stillOpen(request) };
  note(setting, use, result.request);
  if (result.spent)
    return {
      approved: true,
      editedInput,
      note: editedInput ? say.edited(request, editedInput) : say.approved(request),
    };
  if (result.request.status === 'approved')
    return { refusal: say.unspent(result.cause ?? 'The approval was refused.') };
  return say.answerTo(result.request);
}

async function decide(setting: Setting, use: ToolUse, proposal: ToolCall, deadline: number): Promise<Answer> {
  const judgeHere = async (why: string) =>
    (await import('./offline')).judgeOffline(setting, use, proposal, why);

  const { connection } = setting;
  if (!connection) return judgeHere('Doorward has no key for this folder (see "doorward install-hooks").');
  const connected = { ...setting, connection };
  let request: GateRequest;
  try {
    request = await submit(connected, proposal, idempotencyKeyOf(setting, use));
  } catch (error) {
    if (isOutage(error)) return judgeHere(error.message);
    throw error;
  }

  for (const warning of request.warnings ?? []) setting.notify(`Doorward: ${warning}`);
  note(setting, use, request);
  const caughtUp = catchUp(connected, request);
  if (request.status === 'held') {
    request = await handOver(connected, request);
    if (request.status === 'held') request = await hold(connected, request, deadline);
    note(setting, use, request);
  }
  if (request.handed_to_terminal && asksItsUser(setting)) {
    await caughtUp;
    return { question: printable(say.question(request)) };
  }
  // If it was redeemed during the wait, a second copy of this hook may have done so for this very call.
  const hasApproval = request.status === 'approved' || request.status === 'redeemed';
  const answer = hasApproval
    ? await spend(connected, use, proposal, request, deadline)
    : say.answerTo(request);
  await caughtUp;
  const passesThrough =
    request.decision === 'ALLOW' && request.mode === 'enforce' && setting.local.settings?.allow_passthrough;
  return passesThrough ? { ...answer, approved: true } : answer;
}

/** Before a tool call: looks at the machine, asks the server, and keeps the agent waiting while a person decides. */
export async function pre(setting: Setting, waitSeconds: number): Promise<Answer> {
  const deadline = Date.now() + waitSeconds * 1000;
  const use = toolUseOf(setting.event);
  const proposal = proposalFor(setting, use);
  for (const text of [...setting.local.faults, ...setting.local.warnings])
    setting.notify(`Doorward: ${text}`);

  const look = isPlainlyReadOnly(use) ? undefined : await import('./look');
  const answer = await decide(
    setting,
    use,
    (await look?.withSurvey(setting, use, proposal)) ?? proposal,
    deadline,
  );
  look?.settle(setting, use, answer.refusal === undefined);
  // An edit of a file is told without its content, which notes never hold.
  if (answer.note && CODING_CLIENTS[setting.event.client].hearsNotesLate)
    setting.session.note({
      call: callName(use),
      untold: use.tool === 'Bash' ? answer.note : answer.note.replace(/ What runs in place.*/s, ''),
    });
  return answer;
}

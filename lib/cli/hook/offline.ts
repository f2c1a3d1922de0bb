import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { messageOf } from '@/lib/core/errors';
import { assertSoundJson } from '@/lib/core/limits';
import type { Decision } from '@/lib/core/vocabulary';
import { evaluate, prepare } from '@/lib/engine';
import { DEFAULT_POLICY, parsePolicy } from '@/lib/policy/document';
import { type ToolCall, toolCallSchema } from '@/lib/wire/kinds/tool-call';
import type { Context } from '@/lib/wire/verdict';
import type { Answer, ToolUse } from '../agents/client';
import { callName, describeCall } from './calls';
import { assertWithinLimit, GatewayError } from './gateway';
import { answerToVerdict, needsServer } from './messages';
import type { SessionNotes } from './notes';
import { modeOf, type Setting } from './setting';
import { spoolRecord } from './spool';

/** How often this action has already been returned in the session, as the server would count it. */
function countersFor(session: SessionNotes, action: string): Context['counters'] {
  const returned = session.calls().filter((call) => call.action === action && call.status === 'returned');
  const times = (decision: Decision) => returned.filter((call) => call.decision === decision).length;
  return { verifications: times('ALLOW_WITH_VERIFICATION'), replans: times('REPLAN') };
}

/** Refuses as the server would: such a record could never be uploaded. */
function assertUploadable(proposal: ToolCall): void {
  try {
    assertSoundJson(proposal);
  } catch (error) {
    throw new GatewayError(400, 'bad_input', messageOf(error));
  }
  assertWithinLimit(JSON.stringify(proposal));
}

function announce(setting: Setting, why: string): void {
  const policy = setting.cached ? 'the last policy' : 'the default policy';
  const effect = modeOf(setting) === 'enforce' ? ' What needs a person is refused.' : '';
  const records = setting.connection ? ' The records are uploaded when the server is back.' : '';
  setting.notify(`${why} Calls are judged on this machine, with ${policy}.${effect}${records}`, 'away');
}

/** Judges with the last policy, and writes the masked record to disk before it answers. */
export function judgeOffline(setting: Setting, use: ToolUse, raw: ToolCall, why: string): Answer {
  const { cached, keyFolder, event, session } = setting;
  announce(setting, why);
  const call = toolCallSchema.safeParse(raw);
  if (!call.success) throw new Error(`The tool call is not valid: ${z.prettifyError(call.error)}`);

  const policy = cached ? parsePolicy(cached.document) : DEFAULT_POLICY;
  const prepared = prepare(call.data, policy, {
    now: new Date().toISOString(),
    agent: { id: cached?.agent?.id ?? 'unknown', name: cached?.agent?.name ?? event.client },
    mode: cached?.mode ?? 'enforce',
    paused: cached?.agent?.paused || undefined,
  });
  const proposal = prepared.proposal as ToolCall;
  assertUploadable(proposal);
  const described = describeCall(proposal);
  const context = { ...prepared.context, counters: countersFor(session, described.action) };
  const { verdict } = evaluate(proposal, policy, context);

  const id = `${Date.now()}-${randomUUID()}`;
  try {
    spoolRecord(keyFolder, { id, proposal, context, verdict });
  } catch (error) {
    // A verdict that refuses stands without its record; one that allows does not.
    if (verdict.status === 'allowed') throw new Error(`Its record cannot be written: ${messageOf(error)}`);
  }
  const { status, decision, mode } = verdict;
  session.note({
    call: callName(use),
    at: Date.now(),
    request_id: id,
    offline: true,
    status,
    decision,
    mode,
    ...described,
  });
  return status === 'held' ? { refusal: needsServer(verdict) } : answerToVerdict(verdict, status);
}

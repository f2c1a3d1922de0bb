import { z } from 'zod';
import { isProblem } from '@/lib/core/errors';
import { listMemory } from '@/lib/gateway/memory/read';
import { findRequest } from '@/lib/gateway/requests/read';
import { redeem } from '@/lib/gateway/requests/redeem';
import { submit } from '@/lib/gateway/requests/submit';
import { getRequest } from '@/lib/gateway/requests/wait';
import { answerSchema } from '@/lib/wire/kinds/answer';
import { memoryWriteSchema } from '@/lib/wire/kinds/memory-write';
import { questionSchema } from '@/lib/wire/kinds/question';
import { toolCallSchema } from '@/lib/wire/kinds/tool-call';
import { memoryQuery } from '@/lib/wire/memory';
import type { Proposal } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';
import * as geometra from '../geometra';
import { actionStanding, standingOf } from './standing';
import { type Call, type Tool, tool, waitSeconds } from './tool';

const common = { goal: true, session_id: true } as const;
const waiting = { wait_seconds: waitSeconds };

async function propose(proposal: Proposal, seconds: number, { actor, defaults, signal }: Call) {
  // Judging can wait on a model, and the client's minute runs from the start.
  const deadline = Date.now() + seconds * 1000;
  const request = await submit(actor, {
    ...proposal,
    session_id: proposal.session_id ?? defaults.session_id,
  });
  const left = (deadline - Date.now()) / 1000;
  return request.status === 'held' && left > 0 ? getRequest(actor, request.id, left, signal) : request;
}

/** Spends an approval. Of two calls that wait on the same one, only one gets the go-ahead. */
async function goAhead(request: GateRequest, asked: Proposal, { actor, signal }: Call) {
  if (request.status !== 'approved' || signal.aborted) {
    return { ...standingOf(request), go_ahead: request.status === 'allowed' };
  }
  const edit = request.edited && request.proposal?.kind === 'tool_call' ? request.proposal : undefined;
  try {
    await redeem(actor, request.id, edit ?? asked);
  } catch (error) {
    if (!isProblem(error) || error.status !== 409) throw error;
    return { ...standingOf(await getRequest(actor, request.id)), go_ahead: false };
  }
  return {
    ...standingOf(request),
    go_ahead: true,
    next: edit
      ? 'A person changed it. Do what "action" says, once, and not what you proposed.'
      : 'Go ahead, once, exactly as you proposed.',
    action: edit && { tool: edit.tool, input: edit.input, cwd: edit.cwd },
  };
}

export const requestTools: Tool[] = [
  tool({
    name: 'request_approval',
    description:
      'Ask a person to approve any action before you do it yourself: a command, a tool call, a payment. Do it only when the reply has go_ahead: true. On "pending", call this again with the same arguments: it joins the same request, and nobody is asked twice.',
    scopes: ['request'],
    input: toolCallSchema.pick({ cwd: true, ...common }).extend({
      tool: toolCallSchema.shape.tool.describe('The name of the tool or action, such as Bash or send_email'),
      input: toolCallSchema.shape.input
        .default({})
        .describe('Its whole arguments; for Bash, {"command": "…"}'),
      ask: z.boolean().default(true).describe('False asks a person only where policy wants one'),
      ...waiting,
    }),
    async run({ wait_seconds, ...fields }, call) {
      const proposal: Proposal = { kind: 'tool_call', ...fields };
      return goAhead(await propose(proposal, wait_seconds, call), proposal, call);
    },
  }),
  tool({
    name: 'ask',
    description:
      'Ask a person a question that only they can settle, with options to choose from or for free text. The reply has their "answer". On "pending", call wait with its request_id.',
    scopes: ['request'],
    input: questionSchema.pick({ text: true, options: true, ...common }).extend(waiting),
    run: async ({ wait_seconds, ...fields }, call) =>
      standingOf(await propose({ kind: 'question', ...fields }, wait_seconds, call)),
  }),
  tool({
    name: 'check_answer',
    description:
      'Have an answer (raw_output) to a prompt checked before you give it to the operator. Say the final_output of the reply in its place.',
    scopes: ['request'],
    input: answerSchema
      .pick({
        prompt: true,
        raw_output: true,
        metadata: true,
        participants: true,
        thread_context: true,
        ...common,
      })
      .extend(waiting),
    run: async ({ wait_seconds, ...fields }, call) =>
      standingOf(await propose({ kind: 'answer', ...fields }, wait_seconds, call)),
  }),
  tool({
    name: 'propose_memory',
    description:
      'Propose something to remember about the operator, with their own words as evidence. It is remembered only if the status is "allowed" or "approved".',
    scopes: ['request'],
    input: memoryWriteSchema
      .pick({
        key: true,
        value: true,
        scope: true,
        evidence: true,
        base_version: true,
        ttl_seconds: true,
        ...common,
      })
      .extend(waiting),
    run: async ({ wait_seconds, ...fields }, call) =>
      standingOf(await propose({ kind: 'memory_write', ...fields }, wait_seconds, call)),
  }),
  tool({
    name: 'read_memory',
    description: 'Read what is remembered about the operator: only what was allowed, and is still live.',
    scopes: ['read', 'request'],
    readOnly: true,
    input: memoryQuery.omit({ state: true }),
    run: (query, { actor }) => listMemory(actor, { ...query, state: 'live' }),
  }),
  tool({
    name: 'wait',
    description:
      'Wait for a pending request of any kind: until a person decides and, for an app action, until the app has run it. If it is still "pending", call this again.',
    scopes: ['read', 'request'],
    readOnly: true,
    input: z.object({ request_id: z.string().max(100), ...waiting }),
    async run({ request_id, wait_seconds: wait }, { actor, signal }) {
      const { id, kind, origin } = (await findRequest(actor, request_id)).request;
      return kind === 'app_action' && origin === 'live'
        ? actionStanding(await geometra.result(actor, id, { wait, signal }))
        : standingOf(await getRequest(actor, id, wait, signal));
    },
  }),
];

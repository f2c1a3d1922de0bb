import { isDeepStrictEqual } from 'node:util';
import { AgentCard, type Message, type Part, SendMessageRequest, type Task, TaskState } from '@a2a-js/sdk';
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { messageOf } from '@/lib/core/errors';
import { sleep } from '@/lib/core/retry';
import type { RunRecord } from '@/lib/wire/runs';
import type { Doorward, ProposeOptions } from '../sdk/client';
import type { GovernedRun, RunInput, RunResult } from '../sdk/run';
import { type AgentCardLite, toAgentCardLite } from './a2a/card';

export { type AgentCardLite, toAgentCardLite };

const DEFAULT_TASK_TIMEOUT_MS = 600_000;
const CANCEL_TIMEOUT_MS = 5000;
const POLL_MS = 500;
/** For agents that still speak A2A 0.3. */
const legacyCompat = { enabled: true };
const UNDER_WAY = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING];

export interface DelegateOptions extends ProposeOptions {
  /** The other agent's base URL, or its card. */
  agent: string | AgentCard;
  message: string;
  /** Your own intent, adapter or data classes, in place of the built-in ones. */
  run?: Pick<RunInput, 'intent' | 'adapter_id' | 'data_classes' | 'trigger'>;
  /** Sent to the other agent, and never to Doorward: its `Authorization`, for one. */
  headers?: Record<string, string>;
  /** How long the other agent may work. Default 10 minutes. */
  taskTimeoutMs?: number;
}

export interface Delegation extends RunResult {
  /** Whether the other agent answered or completed its task. */
  ok: boolean;
  /** `completed`, or the state in which its task stopped, such as `failed` or `input_required`. */
  state: string;
  card: AgentCardLite;
  provenance: RunRecord['provenance'];
}

/**
 * Hands a task to another agent as a governed run: the message is redacted before it leaves, and the answer
 * comes back redacted and fenced. A refused delegation throws a `NotAllowedError`, and nothing is sent.
 */
export async function delegate(doorward: Doorward, options: DelegateOptions): Promise<Delegation> {
  const fullCard = await resolveCard(options.agent);
  const card = toAgentCardLite(fullCard);
  const transports = [
    new JsonRpcTransportFactory({ legacyCompat }),
    new RestTransportFactory({ legacyCompat }),
  ];
  const remote = await new ClientFactory({ transports }).createFromAgentCard(fullCard);
  const selection: Partial<RunInput> = options.run?.intent
    ? { runtime: 'a2a_agent' }
    : { intent: 'doorward:delegate', adapter_id: 'doorward-delegation' };
  // The card is part of the action, so an approval covers this agent at these addresses and no other.
  const parameters = { agent: card };
  const run = await doorward
    .with({ context: { client: 'a2a' } })
    .startRun(
      { request: options.message, ask: options.ask, ...selection, ...options.run, parameters },
      options,
    );

  let answer: { state: string; text: string };
  try {
    const approved = run.proposal.parameters?.agent as AgentCardLite | undefined;
    if (!isDeepStrictEqual(approved?.interfaces, card.interfaces)) {
      throw new Error(
        'A person edited the address of the agent, so nothing was sent. Delegate to that agent.',
      );
    }
    answer = await exchange(run, remote, card, options);
  } catch (error) {
    await run.finish({ ok: false, error_code: 'delegation_failed' }).catch(() => undefined);
    throw error;
  }
  const { state, text } = answer;
  const ok = state === 'completed';
  const finished = await run.finish(
    { ok, result: text, error_code: ok ? undefined : `task_${state}` },
    options,
  );
  return { ...finished, ok, state, card, provenance: (await run.record()).provenance };
}

async function resolveCard(agent: string | AgentCard): Promise<AgentCard> {
  if (typeof agent !== 'string') return agent;
  const fetchImpl: typeof fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(30_000) });
  try {
    // The round trip fills in the lists that a card may leave out.
    const card = await new DefaultAgentCardResolver({ fetchImpl, legacyCompat }).resolve(agent);
    return { ...AgentCard.fromJSON(card), securitySchemes: card.securitySchemes ?? {} };
  } catch (cause) {
    throw new Error(`Cannot read the agent card of ${agent}: ${messageOf(cause)}`, { cause });
  }
}

async function exchange(run: GovernedRun, remote: Client, card: AgentCardLite, options: DelegateOptions) {
  const { content } = run.doorward;
  const outgoing = await content.redact('before_external_call', { texts: [run.proposal.request] }, options);
  const limit = AbortSignal.timeout(options.taskTimeoutMs ?? DEFAULT_TASK_TIMEOUT_MS);
  const signal = options.signal ? AbortSignal.any([limit, options.signal]) : limit;
  const call = { signal, serviceParameters: options.headers };
  const message = { messageId: run.id, role: 'ROLE_USER', parts: outgoing.texts.map((text) => ({ text })) };

  let state: string;
  let text: string;
  let taskId: string | undefined;
  try {
    const request = SendMessageRequest.fromJSON({ message, configuration: { returnImmediately: true } });
    let reply = await remote.sendMessage(request, call);
    while ('status' in reply && reply.status && UNDER_WAY.includes(reply.status.state)) {
      taskId = reply.id;
      await sleep(POLL_MS, signal);
      reply = await remote.getTask({ tenant: '', id: reply.id }, call);
    }
    [state, text] = [stateOf(reply), textOf(reply)];
  } catch (error) {
    if (taskId && signal.aborted) {
      const briefly = { ...call, signal: AbortSignal.timeout(CANCEL_TIMEOUT_MS) };
      await remote.cancelTask({ tenant: '', id: taskId, metadata: {} }, briefly).catch(() => undefined);
    }
    options.signal?.throwIfAborted();
    // The other agent may have written the error's message, so it is fenced as an answer is.
    [state, text] = [limit.aborted ? 'timed_out' : 'failed', `The agent gave no answer: ${messageOf(error)}`];
  }
  const { texts } = await content.read(
    { type: 'external_agent_result', ref: card.id },
    { texts: [text] },
    options,
  );
  return { state, text: texts.join('\n') };
}

function stateOf(reply: Message | Task): string {
  if ('messageId' in reply) return 'completed';
  const name = TaskState[reply.status?.state ?? TaskState.TASK_STATE_UNSPECIFIED];
  return name.replace('TASK_STATE_', '').toLowerCase();
}

function textOf(reply: Message | Task): string {
  const parts =
    'messageId' in reply
      ? reply.parts
      : [...reply.artifacts.flatMap(({ parts }) => parts), ...(reply.status?.message?.parts ?? [])];
  return parts.map(partText).join('\n');
}

function partText({ content, filename, mediaType }: Part): string {
  if (content?.$case === 'data') return JSON.stringify(content.value);
  if (content?.$case === 'raw') return `[a file: ${filename || mediaType}, ${content.value.length} bytes]`;
  return content?.value ?? '';
}

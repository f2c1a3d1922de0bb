import { z } from 'zod';
import type { Actor } from '@/lib/auth/actor';
import { badInput, isProblem, type Problem } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { parseJson } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse';
import { redeem } from '@/lib/gateway/requests/redeem';
import { submit } from '@/lib/gateway/requests/submit';
import { getRequest } from '@/lib/gateway/requests/wait';
import { withdraw } from '@/lib/gateway/requests/withdraw';
import { proposalSchema } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';
import { A2A_VERSION } from './card';
import { asLegacyTask, isLegacy, LEGACY_METHODS } from './legacy';
import { taskOf } from './task';

const CODES = {
  parse: -32700,
  invalidRequest: -32600,
  noSuchMethod: -32601,
  invalidParams: -32602,
  taskNotFound: -32001,
  notCancelable: -32002,
  noPushNotifications: -32003,
  unsupported: -32004,
  versionNotSupported: -32009,
};
const NOT_OFFERED = ['SendStreamingMessage', 'SubscribeToTask', 'ListTasks', 'GetExtendedAgentCard'];

const callSchema = z.object({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.int()]).nullable().default(null),
  method: z.string().max(100),
  params: z.unknown().optional(),
});
const taskParams = z.object({ id: z.string() });
const messageParams = z.object({
  message: z.object({
    messageId: z.string().min(1).max(200),
    contextId: z.string().max(256).optional(),
    taskId: z.string().optional(),
    parts: z.array(z.object({ text: z.string().optional(), data: z.unknown().optional() })).min(1),
  }),
});
type Message = z.infer<typeof messageParams>['message'];
const redemptionSchema = z.object({ redeem: proposalSchema });

function contentOf({ parts }: Message): Record<string, unknown> {
  const data = parts.flatMap((part) => part.data ?? []);
  const texts = parts.flatMap(({ text }) => (text?.trimStart().startsWith('{') ? text : []));
  const [content, ...others] = data.length > 0 ? data : texts.map(parseJson);
  if (isRecord(content) && others.length === 0) return content;
  throw badInput(
    'Send one proposal as a data part, such as {"kind": "tool_call", "tool": "…", "input": {}}.',
  );
}

async function sendMessage(actor: Actor, message: Message) {
  const content = contentOf(message);
  const key = `a2a:${message.messageId}`;
  if (!message.taskId) {
    const proposal = parseInput(proposalSchema, { session_id: message.contextId || undefined, ...content });
    return submit(actor, proposal, key);
  }
  const { redeem: proposal } = parseInput(redemptionSchema, content);
  if (proposal.kind === 'run') throw badInput('A run is redeemed by starting it: POST /v1/runs/{id}/start.');
  return redeem(actor, message.taskId, proposal, key);
}

const METHODS = new Map<string, (actor: Actor, params: unknown) => Promise<GateRequest>>([
  ['SendMessage', (actor, params) => sendMessage(actor, parseInput(messageParams, params).message)],
  ['GetTask', (actor, params) => getRequest(actor, parseInput(taskParams, params).id)],
  ['CancelTask', (actor, params) => withdraw(actor, parseInput(taskParams, params).id)],
]);

function codeOf({ status }: Problem, method: string): number | undefined {
  if (status === 400 || status === 422) return CODES.invalidParams;
  if (status === 404) return CODES.taskNotFound;
  if (status === 409) return method === 'CancelTask' ? CODES.notCancelable : CODES.unsupported;
  return undefined;
}

const failure = (id: string | number | null, code: number, message: string) => ({
  jsonrpc: '2.0',
  id,
  error: { code, message },
});

/** Answers one JSON-RPC call. A fault of the transport (key, rate, database) is thrown, and keeps its HTTP status. */
export async function answerCall(actor: Actor, body: string, version: string | null) {
  let call: z.infer<typeof callSchema>;
  try {
    call = parseInput(callSchema, parseJson(body));
  } catch (error) {
    if (!isProblem(error)) throw error;
    return failure(null, error.code === 'invalid_json' ? CODES.parse : CODES.invalidRequest, error.message);
  }
  const { id, params } = call;
  const legacy = isLegacy(version) && call.method.includes('/');
  const method = (legacy && LEGACY_METHODS.get(call.method)) || call.method;
  if (!legacy && version !== A2A_VERSION) {
    return failure(id, CODES.versionNotSupported, `Send the header "A2A-Version: ${A2A_VERSION}".`);
  }
  const handle = METHODS.get(method);
  if (!handle) {
    const known = NOT_OFFERED.includes(method) ? CODES.unsupported : CODES.noSuchMethod;
    const code = /pushNotification/i.test(method) ? CODES.noPushNotifications : known;
    const offered = [...LEGACY_METHODS].flatMap(([old, name]) =>
      METHODS.has(name) ? (legacy ? old : name) : [],
    );
    return failure(id, code, `The methods offered are ${offered.join(', ')}.`);
  }
  try {
    const task = taskOf(await handle(actor, params));
    const result = legacy ? asLegacyTask(task) : method === 'SendMessage' ? { task } : task;
    return { jsonrpc: '2.0', id, result };
  } catch (error) {
    const code = isProblem(error) && codeOf(error, method);
    if (!code) throw error;
    return failure(id, code, (error as Problem).message);
  }
}

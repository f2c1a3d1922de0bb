import { type Actor, requireAgent, requireScope } from '@/lib/auth/actor';
import { ensureAgent } from '@/lib/auth/ensure-agent';
import { draftAnswer } from '@/lib/gateway/answers/draft';
import { standingOf } from '@/lib/gateway/answers/signer';
import { type Entrance, enter } from '@/lib/gateway/requests/submit';
import { write } from '@/lib/ledger/writer';
import { type ChatBody, type ChatResult, CONSOLE_AGENT } from '@/lib/wire/answers';
import type { GateRequest } from '@/lib/wire/request';
import { proposalOf } from './proposal';
import { chatResultOf } from './result';

export async function resultFor(actor: Actor, request: GateRequest): Promise<ChatResult> {
  const { metrics, signer } = await standingOf(actor.tenantId, request.agent.id);
  return chatResultOf(request, metrics, signer);
}

async function route(actor: Actor, body: ChatBody, entrance: Omit<Entrance, 'origin'>): Promise<ChatResult> {
  const { raw_output } = body;
  const text =
    raw_output === undefined ? await draftAnswer(actor.tenantId, entrance.agent.id, body) : { raw_output };
  const { request } = await enter(actor, await proposalOf(actor.tenantId, body, text), {
    ...entrance,
    origin: 'live',
  });
  return resultFor(actor, request);
}

export const chat = (actor: Actor, body: ChatBody, idempotencyKey?: string): Promise<ChatResult> =>
  route(actor, body, { agent: requireAgent(actor), idempotencyKey });

/** A person has no `request` scope, so what they send from the Chat page is proposed by an agent kept for that. */
export async function chatFromConsole(actor: Actor, body: ChatBody): Promise<ChatResult> {
  requireScope(actor, 'approve');
  const agent = await write(actor.tenantId, (w) =>
    ensureAgent(w, actor.id, { name: CONSOLE_AGENT, ownerId: null }),
  );
  return route(actor, { agent_id: CONSOLE_AGENT, orientation: 'console-chat', ...body }, { agent });
}

import { sleep } from '@/lib/core/retry';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { GateRequest } from '@/lib/wire/request';
import type { Connection } from '../credentials';
import { callForRequest, callGateway, isGatewayError, persistently } from './gateway';

const POLL_SECONDS = 25;

/** Takes a request out of the queue, as far as a hook that is being stopped still can. */
export async function withdraw(connection: Connection, id: string): Promise<void> {
  const options = { body: {}, timeoutMs: 1_500, insistent: true };
  await callGateway(connection, 'POST', `/v1/requests/${id}/withdraw`, options).catch(() => undefined);
}

/** Waits, through restarts of the server, until the request is no longer held or the deadline has come. */
export async function awaitDecision(connection: Connection, held: GateRequest, deadline: number) {
  const poll = () => {
    const seconds = Math.max(0, Math.min(POLL_SECONDS, Math.floor((deadline - Date.now()) / 1000)));
    const timeoutMs = Math.min((seconds + 10) * 1000, deadline - Date.now() + 500);
    return callForRequest(connection, 'GET', `/v1/requests/${held.id}?wait=${seconds}`, {
      timeoutMs,
      insistent: true,
    });
  };
  while (Date.now() < deadline) {
    const request = await persistently(deadline, poll);
    if (request && request.status !== 'held') return request;
    await sleep(100);
  }
  return held;
}

/** Spends the approval. Undefined if the server stayed away; else the request, `redeemed` or not. */
export async function redeem(
  connection: Connection,
  id: string,
  proposal: ToolCall,
  idempotencyKey: string,
  deadline: number,
): Promise<{ spent: boolean; request: GateRequest; cause?: string } | undefined> {
  const path = `/v1/requests/${id}`;
  try {
    const request = await persistently(deadline, () =>
      callForRequest(connection, 'POST', `${path}/redeem`, {
        body: { proposal },
        idempotencyKey,
        insistent: true,
      }),
    );
    return request && { spent: request.status === 'redeemed', request };
  } catch (error) {
    if (!isGatewayError(error) || error.status !== 409) throw error;
    return {
      spent: false,
      request: await callForRequest(connection, 'GET', path),
      cause: error.message,
    };
  }
}

import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { GateRequest } from '@/lib/wire/request';
import type { Connection } from '../credentials';
import { callGateway, isGatewayError, pause, persistently } from './gateway';

const POLL_SECONDS = 25;
const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

// Taken at start-up, while the client that started the hook is certain to be there.
const clientPid = process.ppid;

/** Until it is released, a hook that is stopped or whose client has died takes its request out of the queue. */
export function withdrawIfAbandoned(connection: Connection, id: string): () => void {
  const withdraw = async () => {
    release();
    await callGateway(connection, 'POST', `/v1/requests/${id}/withdraw`, {
      body: {},
      timeoutMs: 1_500,
    }).catch(() => undefined);
    process.stderr.write(
      'The hook was stopped while the call waited for a person, so the call has not run.\n',
    );
    process.exit(2);
  };
  const watch = setInterval(() => process.ppid !== clientPid && withdraw(), 1_000);
  for (const signal of STOP_SIGNALS) process.on(signal, withdraw);
  function release() {
    clearInterval(watch);
    for (const signal of STOP_SIGNALS) process.off(signal, withdraw);
  }
  return release;
}

/** Waits, through restarts of the server, until the request is no longer held or the deadline has come. */
export async function awaitDecision(connection: Connection, held: GateRequest, deadline: number) {
  const poll = () => {
    const seconds = Math.max(0, Math.min(POLL_SECONDS, Math.floor((deadline - Date.now()) / 1000)));
    const timeoutMs = Math.min((seconds + 10) * 1000, deadline - Date.now() + 500);
    return callGateway<GateRequest>(connection, 'GET', `/v1/requests/${held.id}?wait=${seconds}`, {
      timeoutMs,
    });
  };
  while (Date.now() < deadline) {
    const request = await persistently(deadline, poll);
    if (request && request.status !== 'held') return request;
    await pause(100);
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
      callGateway<GateRequest>(connection, 'POST', `${path}/redeem`, { body: { proposal }, idempotencyKey }),
    );
    return request && { spent: request.status === 'redeemed', request };
  } catch (error) {
    if (!isGatewayError(error) || error.status !== 409) throw error;
    return {
      spent: false,
      request: await callGateway<GateRequest>(connection, 'GET', path),
      cause: error.message,
    };
  }
}

// Next.js's routing and web streams cost more than judging and recording a command does, so the calls on the path
// of every action are also served straight from the socket. Unusual calls to them still go through Next.js.
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { POST as decide } from '@/app/v1/requests/[id]/decision/route';
import { POST as reportOutcome } from '@/app/v1/requests/[id]/outcome/route';
import { POST as redeem } from '@/app/v1/requests/[id]/redeem/route';
import { GET as wait } from '@/app/v1/requests/[id]/route';
import { POST as submit } from '@/app/v1/requests/route';
import { callEndpoint } from '@/lib/http/call';
import type { Endpoint } from '@/lib/http/endpoint';
import { jsonHeaders } from '@/lib/http/replies';
import { log } from '@/lib/runtime/log';

/** Only plain JSON, with no dialect. An id is a UUID here, so that `/v1/requests/deny` is never taken for one. */
const ROUTES = [submit, wait, decide, redeem, reportOutcome].map(({ endpoint }) => ({
  endpoint,
  pattern: new RegExp(`^${endpoint.path.replace('{id}', '(?<id>[\\da-f-]{36})')}(?:\\?|$)`),
}));

/** The body is read before the key is checked, so only a small one comes this way. */
const MAX_BYTES = 65_536;

function requestOf({ url, method, headers }: IncomingMessage, outgoing: ServerResponse): Request {
  const init: RequestInit = { method, headers: headers as Record<string, string> };
  // Only a read waits, and so only a read needs to know that its caller has left.
  if (method === 'GET') {
    const gone = new AbortController();
    outgoing.on('close', () => outgoing.writableFinished || gone.abort());
    init.signal = gone.signal;
  }
  return new Request(`http://localhost${url}`, init);
}

const bodyOf = (incoming: IncomingMessage) =>
  new Promise<Buffer>((resolve) => {
    const chunks: Buffer[] = [];
    incoming.on('data', (chunk) => chunks.push(chunk)).on('end', () => resolve(Buffer.concat(chunks)));
  });

async function answer(
  endpoint: Endpoint,
  params: Record<string, string>,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const request = requestOf(incoming, outgoing);
  const body = await bodyOf(incoming);
  const result = await callEndpoint(endpoint, request, params, () => body);
  if (result instanceof Response) {
    outgoing.writeHead(result.status, [...result.headers].flat()).end(await result.text());
  } else {
    const text = JSON.stringify(result);
    outgoing.writeHead(200, jsonHeaders(text)).end(text);
  }
}

/** What answers this call, if it can skip Next.js. */
export function fastListenerFor({ url = '', method, headers }: IncomingMessage): RequestListener | undefined {
  if (headers['transfer-encoding'] || Number(headers['content-length']) > MAX_BYTES) return undefined;
  for (const { endpoint, pattern } of ROUTES) {
    const found = endpoint.method === method && pattern.exec(url);
    if (!found) continue;
    return (incoming, outgoing) =>
      answer(endpoint, found.groups ?? {}, incoming, outgoing).catch((error) => {
        log.error('A call failed', { error });
        outgoing.destroy();
      });
  }
  return undefined;
}

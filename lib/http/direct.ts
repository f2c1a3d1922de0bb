// Next.js's routing and web streams cost more than judging and recording a command does, so the busiest
// endpoints are also served straight from the socket. Unusual calls to them still come through Next.js.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { offerDirectRoutes } from '@/lib/runtime/direct-routes';
import { log } from '@/lib/runtime/log';
import { callEndpoint } from './call';
import type { Endpoint } from './endpoint';
import { textIn } from './input';
import { jsonHeaders } from './replies';
import type { Match } from './router';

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
  params: Match['params'],
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const request = requestOf(incoming, outgoing);
  const body = await bodyOf(incoming);
  const result = await callEndpoint(endpoint, request, params, () => textIn(body));
  if (result instanceof Response) {
    outgoing.writeHead(result.status, [...result.headers].flat()).end(await result.text());
  } else {
    const text = JSON.stringify(result);
    outgoing.writeHead(200, jsonHeaders(text)).end(text);
  }
}

export function serveDirectly(match: (pathname: string) => Match | undefined): void {
  offerDirectRoutes(({ url = '', method, headers }) => {
    if (headers['transfer-encoding'] || Number(headers['content-length']) > MAX_BYTES) return undefined;
    const found = match(url.replace(/\?.*/, ''));
    const endpoint = found?.endpoints.find((each) => each.direct && each.method === method);
    if (!found || !endpoint) return undefined;
    return (incoming, outgoing) =>
      answer(endpoint, found.params, incoming, outgoing).catch((error) => {
        log.error('A call failed', { error });
        outgoing.destroy();
      });
  });
}

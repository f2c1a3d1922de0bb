import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { corsHeaders, KEY_HEADER, MAX_ACTION_BYTES } from '@/lib/frames/http';
import type { ActionRequest, ApprovalRequest } from '@/lib/wire/geometra';
import { DoorwardError } from '../sdk/http';
import type { AppCaller } from './caller';
import type { AgentGateway } from './gateway';
import type { AgentGatewayReplayStore } from './replay-store';

type RouteScope = 'read' | 'request' | 'approve';

export interface AgentGatewayHttpIdentity {
  tenantId: string;
  subject?: string;
  scopes: (RouteScope | 'admin')[];
  /** The Doorward key that it acts as. Default: the gateway's `agentToken` or `approverToken`. */
  token?: string;
}

export interface AgentGatewayHttpOptions {
  gateway: AgentGateway;
  /** Keys of the app's own. Without them, each caller brings a Doorward key. */
  auth?: { apiKeys?: Record<string, AgentGatewayHttpIdentity>; headerName?: string };
  /** The origins whose pages may call. */
  cors?: string[] | false;
  maxBodyBytes?: number;
  replayStore?: AgentGatewayReplayStore;
}

export interface AgentGatewayHttpServer {
  server: Server;
  url: string;
  close(): Promise<void>;
}

const refuse = (status: number, message: string) => new DoorwardError(status, 'refused', message);
// Keys are looked up by hash, so that the time of a lookup says nothing about them.
const hashOf = (key: string) => createHash('sha256').update(key).digest('hex');

function identitiesOf(apiKeys: Record<string, AgentGatewayHttpIdentity>) {
  const identities = Object.values(apiKeys);
  for (const { scopes, subject = 'a key' } of identities) {
    if (!scopes?.length) throw new TypeError(`auth.apiKeys: ${subject} has no scopes.`);
    if (scopes.includes('request') && scopes.some((scope) => scope === 'approve' || scope === 'admin')) {
      throw new TypeError(`auth.apiKeys: ${subject} has the request scope, which combines only with read.`);
    }
  }
  if (new Set(identities.filter(({ token }) => !token).map(({ tenantId }) => tenantId)).size > 1) {
    throw new TypeError("auth.apiKeys: keys of different tenants each need their own tenant's token.");
  }
  return new Map(Object.entries(apiKeys).map(([key, identity]) => [hashOf(key), identity]));
}

async function readBody(request: IncomingMessage, limit: number): Promise<object> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= limit) chunks.push(chunk);
  }
  if (size > limit) throw refuse(400, `The body is over ${limit} bytes.`);
  try {
    const body: unknown = JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
    if (isRecord(body)) return body;
  } catch {
    throw refuse(400, 'The body is not valid JSON.');
  }
  throw refuse(400, 'The body must be a JSON object.');
}

/** Geometra's routes as a Node request listener, to mount in the app's own server. */
export function createAgentGatewayHttpHandler(options: AgentGatewayHttpOptions) {
  const { gateway, auth, replayStore, maxBodyBytes = MAX_ACTION_BYTES } = options;
  const origins = Array.isArray(options.cors) ? options.cors : [];
  const identities = auth?.apiKeys && identitiesOf(auth.apiKeys);
  const keyHeader = (auth?.headerName ?? KEY_HEADER).toLowerCase();

  // The action has run by now, so a store that fails must not turn its reply into an error.
  const keep = async () => {
    try {
      await replayStore?.save(await gateway.getReplay());
    } catch (error) {
      console.error(`doorward: the replay was not saved: ${messageOf(error)}`);
    }
  };
  const kept = async (reply: object) => keep().then(() => reply);

  async function replayOf(app: AppCaller, sessionId: string | null): Promise<object> {
    if (!sessionId) return kept(await app.replay());
    try {
      return await app.replay(sessionId);
    } catch (error) {
      if (!(replayStore && error instanceof DoorwardError && error.status === 404)) throw error;
      // The store knows no keys, so it answers only those of the gateway's own tenant.
      const [{ tenant }, own] = await Promise.all([app.frame(), gateway.caller().frame()]);
      const replay = tenant === own.tenant && (await replayStore.load(sessionId));
      if (!replay) throw error;
      return { tenant, replay };
    }
  }

  type Route = [
    RouteScope,
    (app: AppCaller, request: IncomingMessage, query: URLSearchParams) => Promise<object>,
  ];
  const body = (request: IncomingMessage) => readBody(request, maxBodyBytes);
  const routes: Record<string, Route> = {
    'GET /frame': ['read', (app) => app.frame()],
    'GET /actions': ['read', (app) => app.actions()],
    'GET /inspect': ['read', (app) => app.inspect()],
    'GET /trace': ['read', (app) => app.trace()],
    'GET /replay': ['read', (app, _, query) => replayOf(app, query.get('sessionId'))],
    'POST /actions/request': [
      'request',
      async (app, r) => kept(await app.request((await body(r)) as ActionRequest)),
    ],
    'POST /actions/approve': [
      'approve',
      async (app, r) => kept(await app.approve((await body(r)) as ApprovalRequest)),
    ],
  };

  async function answer(request: IncomingMessage): Promise<object> {
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://localhost');
    const name = `${request.method} ${pathname}`;
    if (name === 'GET /health') return { ok: true };
    const key = request.headers[keyHeader] ?? /^Bearer (.*)/i.exec(request.headers.authorization ?? '')?.[1];
    if (typeof key !== 'string' || !key.trim()) throw refuse(401, `Send a key in ${keyHeader}.`);
    const identity = identities?.get(hashOf(key.trim()));
    if (identities && !identity) throw refuse(403, 'The key is not known.');
    const [scope, handle] = routes[name] ?? [];
    if (!scope || !handle) throw refuse(404, `There is no route ${name}.`);
    if (!identity) return handle(gateway.caller(key), request, searchParams);
    if (!identity.scopes.some((held) => held === scope || (held === 'admin' && scope === 'read'))) {
      throw refuse(403, `The key lacks the ${scope} scope.`);
    }
    return {
      ...(await handle(gateway.caller(identity.token), request, searchParams)),
      tenant: identity.tenantId,
    };
  }

  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { origin = '' } = request.headers;
    const cors = origins.includes(origin) ? corsHeaders(origin, keyHeader) : {};
    const send = (status: number, reply?: object) => {
      response.writeHead(status, {
        ...cors,
        vary: 'origin',
        ...(reply && { 'content-type': 'application/json; charset=utf-8' }),
      });
      response.end(JSON.stringify(reply));
    };
    if (request.method === 'OPTIONS') return send(204);
    try {
      send(200, await answer(request));
    } catch (error) {
      const status =
        error instanceof DoorwardError ? error.status || (error.code === 'bad_token' ? 403 : 503) : 500;
      send(status, { error: messageOf(error) });
    }
  };
}

export async function createAgentGatewayHttpServer(
  options: AgentGatewayHttpOptions & { host?: string; port?: number },
): Promise<AgentGatewayHttpServer> {
  const { host = '127.0.0.1', port = 0 } = options;
  const server = createServer(createAgentGatewayHttpHandler(options));
  await once(server.listen(port, host), 'listening');
  return {
    server,
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close: async () => void (await once(server.close(), 'close')),
  };
}

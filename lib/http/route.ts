import { Problem } from '@/lib/core/errors';
import { callEndpoint } from './call';
import { type Dialect, type Endpoint, endpoint, type Method } from './endpoint';
import { discardBody } from './input';
import { json, problemDocument, refuse } from './replies';

type Handler = (request: Request, context: { params: Promise<Record<string, string>> }) => Promise<Response>;

/** What a `route.ts` exports. A method that the address does not take has no endpoint, and answers 405. */
export type Route<E extends Endpoint = Endpoint> = {
  [M in Method]: Handler & { endpoint: Extract<E, { method: M }> };
};

export async function noSuchRoute(request: Request): Promise<Response> {
  await discardBody(request);
  if (request.headers.get('accept')?.includes('text/html')) {
    return new Response(null, { status: 307, headers: { location: '/not-found' } });
  }
  const detail = 'No such route. /openapi.json lists them all.';
  return problemDocument(new Problem(404, 'not_found', detail, { error: detail }));
}

function wrongMethod(endpoints: Endpoint[]): Response {
  const allow = endpoints.map(({ method }) => method).join(', ');
  return refuse(new Problem(405, 'wrong_method', `This route takes ${allow}.`, { allow }), endpoints[0]);
}

function handlerFor(method: Method, endpoints: Endpoint[]) {
  const endpoint = endpoints.find((each) => each.method === method);
  const handler: Handler = async (request, context) => {
    const params = (await context.params) ?? {};
    // Postgres cannot hold NUL, so nothing has such a name.
    if (Object.values(params).some((value) => value.includes('\0'))) return noSuchRoute(request);
    const result = endpoint ? await callEndpoint(endpoint, request, params) : wrongMethod(endpoints);
    const response = result instanceof Response ? result : json(result);
    await (endpoint ?? endpoints[0])?.dialect?.decorate?.(response, request);
    await discardBody(request);
    return response;
  };
  return Object.assign(handler, { endpoint });
}

/** The Next.js handlers of one address. Export all six: Next.js's own 405 is no problem document. */
export function route<E extends Endpoint[]>(...endpoints: E): Route<E[number]> {
  const methods: Method[] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];
  const handlers = methods.map((method) => [method, handlerFor(method, endpoints)]);
  return Object.fromEntries(handlers);
}

export const endpointsOf = (handlers: Record<string, { endpoint?: Endpoint }>): Endpoint[] =>
  Object.values(handlers).flatMap((handler) => handler.endpoint ?? []);

export const preflight = <Path extends string>(path: Path, dialect: Dialect) =>
  endpoint({
    method: 'OPTIONS',
    path,
    summary: "A browser's preflight, for the origins in DOORWARD_CORS_ORIGINS",
    access: 'public',
    dialect,
    handle: () => new Response(null, { status: 204 }),
  });

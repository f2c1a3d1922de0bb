import { type Actor, requireScope } from '@/lib/auth/actor';
import { authenticate } from '@/lib/auth/authenticate';
import { parseInput } from '@/lib/core/parse';
import { traceparentIn } from '@/lib/core/traceparent';
import { recordRefusal } from '@/lib/gateway/access/refusals';
import { withJsonBody } from '@/lib/gateway/side-thread';
import { observeCall } from '@/lib/runtime/metrics';
import type { Endpoint } from './endpoint';
import { queryOf, readBytes } from './input';
import { problemOf, refuse } from './replies';

/** Checks a call and runs its endpoint. Gives a `Response`, or what to send as JSON. */
export async function callEndpoint(
  endpoint: Endpoint,
  request: Request,
  params: Record<string, string>,
  bodyBytes = (): Promise<Uint8Array> | Uint8Array => readBytes(request, endpoint.dialect?.maxBodyBytes),
): Promise<unknown> {
  const { access, dialect } = endpoint;
  const startedAt = performance.now();
  let actor: Actor | undefined;
  let result: unknown;
  try {
    const traceparent = traceparentIn(request.headers.get('traceparent'));
    if (access !== 'public') actor = { ...(await authenticate(request, dialect)), traceparent };
    if (actor && Array.isArray(access)) requireScope(actor, ...access);
    const query = endpoint.query && parseInput(endpoint.query, queryOf(new URL(request.url)));
    const schema = endpoint.body;
    const handle = (body?: unknown) => endpoint.handle({ actor, params, body, query, request });
    const handled = schema
      ? withJsonBody(actor?.tenantId ?? '', await bodyBytes(), (json) => handle(parseInput(schema, json)))
      : handle();
    result = (await handled) ?? {};
  } catch (error) {
    const problem = problemOf(error);
    if (actor && problem.status === 403 && endpoint.method !== 'GET') {
      await recordRefusal(actor, `${endpoint.method} ${endpoint.path}`, problem.code).catch(problemOf);
    }
    result = refuse(problem, endpoint);
  }
  const status = result instanceof Response ? result.status : 200;
  observeCall(endpoint.method, endpoint.path, status, performance.now() - startedAt);
  return result;
}

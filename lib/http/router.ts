import { Problem } from '@/lib/core/errors';
import { callEndpoint } from './call';
import type { Endpoint } from './endpoint';
import { json, refuse } from './replies';

interface Route {
  segments: string[];
  endpoints: Endpoint[];
}

const isParameter = (segment: string) => segment.startsWith('{');

function decoded(segment: string): string | undefined {
  try {
    const text = decodeURIComponent(segment);
    return text === '' || text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

function paramsFor({ segments }: Route, given: string[]): Record<string, string> | undefined {
  if (segments.length !== given.length) return undefined;
  const params: Record<string, string> = {};
  for (const [index, segment] of segments.entries()) {
    const value = isParameter(segment) ? decoded(given[index] ?? '') : undefined;
    if (value !== undefined) params[segment.slice(1, -1)] = value;
    else if (segment !== given[index]) return undefined;
  }
  return params;
}

export interface Match {
  /** All that share the path. */
  endpoints: Endpoint[];
  params: Record<string, string>;
}

export function createMatcher(endpoints: Endpoint[]): (pathname: string) => Match | undefined {
  const parameterCount = (route: Route) => route.segments.filter(isParameter).length;
  // `/v1/requests/deny` must win over `/v1/requests/{id}`.
  const routes = [...new Set(endpoints.map(({ path }) => path))]
    .map((path) => ({ segments: path.split('/'), endpoints: endpoints.filter((each) => each.path === path) }))
    .sort((a, b) => parameterCount(a) - parameterCount(b));

  return (pathname) => {
    const given = pathname.split('/');
    for (const route of routes) {
      const params = paramsFor(route, given);
      if (params) return { endpoints: route.endpoints, params };
    }
    return undefined;
  };
}

export async function respondTo(request: Request, { endpoints, params }: Match): Promise<Response> {
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  const endpoint = endpoints.find((each) => each.method === method);
  const wrongMethod = () => {
    const allow = endpoints.map((each) => each.method).join(', ');
    return refuse(new Problem(405, 'wrong_method', `This route takes ${allow}.`, { allow }), endpoints[0]);
  };
  const result = endpoint ? await callEndpoint(endpoint, request, params) : wrongMethod();
  const response = result instanceof Response ? result : json(result);
  await (endpoint ?? endpoints[0])?.dialect?.decorate?.(response, request);
  return response;
}

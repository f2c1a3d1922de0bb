import { isRecord } from '@/lib/core/json';
import { TENANT_HEADER } from '@/lib/core/vocabulary';
import type { BodyArgument, Path, Query, Reply } from './routes';

/** A refusal from the server; status 0 when it could not be reached. The message is fit to show. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly problem: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export type Params = Record<string, string | number | boolean | null | undefined>;

/** Empty values are left out. */
export function withParams(path: string, params: Params = {}): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value !== undefined && value !== null && value !== '') query.set(name, String(value));
  }
  const text = query.toString();
  return text ? `${path}${path.includes('?') ? '&' : '?'}${text}` : path;
}

const unreachable = () =>
  new ApiError(0, 'unreachable', 'Doorward cannot be reached. Check your connection.');

async function refusalOf(response: Response): Promise<ApiError> {
  const body: unknown = await response.json().catch(() => null);
  const problem = isRecord(body) ? body : {};
  const message = [problem.detail, problem.message, problem.error].find((text) => typeof text === 'string');
  const code = typeof problem.code === 'string' ? problem.code : 'error';
  return new ApiError(response.status, code, message ?? `The server answered ${response.status}.`, problem);
}

/** Names the tenant that this page shows, so that a switch in another window cannot redirect its calls. */
export function fetchInTenant(path: string | URL, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  const tenant = document.querySelector<HTMLElement>('[data-tenant]')?.dataset.tenant;
  if (tenant) headers.set(TENANT_HEADER, tenant);
  return fetch(path, { ...init, headers, cache: 'no-store' });
}

export async function call<T>(
  method: string,
  path: string,
  body?: unknown,
  headers?: Record<string, string>,
): Promise<T> {
  const response = await fetchInTenant(path, {
    method,
    headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw await refusalOf(response);
  return (response.status === 204 ? undefined : await response.json()) as T;
}

type Sent = Record<string, string>;

const sender =
  <M extends 'POST' | 'PUT' | 'PATCH'>(method: M) =>
  <P extends string>(path: Path<M, P>, ...[body, headers]: [...BodyArgument<M, P>, headers?: Sent]) =>
    call<Reply<M, P>>(method, path, body ?? {}, headers as Sent | undefined);

/** Each call takes its types from the route file at its address. A path kept in a variable needs `as const`. */
export const api = {
  get: <P extends string>(path: Path<'GET', P>, query?: Query<P>, headers?: Sent) =>
    call<Reply<'GET', P>>('GET', withParams(path, query), undefined, headers),
  post: sender('POST'),
  put: sender('PUT'),
  patch: sender('PATCH'),
  delete: <P extends string>(path: Path<'DELETE', P>) => call<Reply<'DELETE', P>>('DELETE', path),
};

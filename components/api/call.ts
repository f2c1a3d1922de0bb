import { isRecord } from '@/lib/core/json';
import { TENANT_HEADER } from '@/lib/core/vocabulary';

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

async function call<T>(
  method: string,
  path: string,
  body?: unknown,
  headers?: Record<string, string>,
): Promise<T> {
  const response = await fetchInTenant(path, {
    method,
    headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
    body: body === undefined ? undefined : JSON.stringify(body),
  }).catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw await refusalOf(response);
  return (response.status === 204 ? undefined : await response.json()) as T;
}

export const api = {
  get: <T>(path: string, params?: Params, headers?: Record<string, string>) =>
    call<T>('GET', withParams(path, params), undefined, headers),
  post: <T>(path: string, body: unknown = {}, headers?: Record<string, string>) =>
    call<T>('POST', path, body, headers),
  put: <T>(path: string, body: unknown) => call<T>('PUT', path, body),
  patch: <T>(path: string, body: unknown) => call<T>('PATCH', path, body),
  delete: <T>(path: string) => call<T>('DELETE', path),
};

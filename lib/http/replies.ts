import { STATUS_CODES } from 'node:http';
import { isProblem, Problem } from '@/lib/core/errors';
import { jsonOf } from '@/lib/core/packed';
import { problemFromDatabase } from '@/lib/db/faults';
import { maskJson } from '@/lib/masking';
import { log } from '@/lib/runtime/log';
import type { Endpoint } from './endpoint';

/** With its length known, a reply needs no chunks and the client need not wait for their end. */
export const jsonHeaders = (text: string, type = 'application/json') => ({
  'content-type': type,
  'content-length': String(Buffer.byteLength(text)),
  'cache-control': 'no-store',
});

export function json(value: unknown, status = 200, type?: string): Response {
  const text = jsonOf(value);
  return new Response(text, { status, headers: jsonHeaders(text, type) });
}

/** What the caller is told of an error. The inside of an unexpected one goes only to the log. */
export function problemOf(error: unknown): Problem {
  const known = isProblem(error) ? error : problemFromDatabase(error);
  if (known) return known;
  log.error('A call failed', { error });
  return new Problem(500, 'internal_error', 'Doorward failed to handle this call. Nothing was allowed.');
}

export function problemDocument({ status, code, message, extra }: Problem): Response {
  const document = {
    type: 'about:blank',
    title: STATUS_CODES[status],
    status,
    code,
    ...maskJson({ detail: message, ...extra }),
  };
  return json(document, status, 'application/problem+json');
}

export function refuse(problem: Problem, endpoint?: Endpoint): Response {
  const { status, extra } = problem;
  const response = endpoint?.dialect?.renderProblem?.(problem) ?? problemDocument(problem);
  if (status === 429 || status === 503) response.headers.set('retry-after', String(extra.retry_after ?? 1));
  if (status === 401) response.headers.set('www-authenticate', 'Bearer');
  if (status === 405) response.headers.set('allow', String(extra.allow));
  return response;
}

/** Streams text as the reader takes it. A fault before the first chunk is still an ordinary error reply. */
export async function download(
  chunks: AsyncGenerator<string>,
  type: string,
  filename?: string,
): Promise<Response> {
  let pending: IteratorResult<string> | undefined = await chunks.next();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      let next = pending ?? (await chunks.next());
      pending = undefined;
      while (!next.done && next.value === '') next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(next.value));
    },
    cancel: async () => void (await chunks.return(undefined)),
  });
  const headers = new Headers({ 'content-type': type, 'cache-control': 'no-store' });
  if (filename) headers.set('content-disposition', `attachment; filename="${filename}"`);
  return new Response(body, { headers });
}

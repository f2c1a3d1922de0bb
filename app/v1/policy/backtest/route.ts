import type { Actor } from '@/lib/auth/actor';
import { isProblem } from '@/lib/core/errors';
import { backtest } from '@/lib/gateway/policy/backtest';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { JSON_LINES } from '@/lib/policy/progress';
import { log } from '@/lib/runtime/log';
import { type BacktestBody, type BacktestEvent, backtestBody, backtestSchema } from '@/lib/wire/policy';

const PROGRESS_EVERY_MS = 200;

function backtestStream(actor: Actor, body: BacktestBody, request: Request): Response {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  const left = new AbortController();
  const send = (event: BacktestEvent) =>
    writer.write(Buffer.from(`${JSON.stringify(event)}\n`)).catch(() => left.abort());
  let due = 0;
  void backtest(actor, body, {
    signal: AbortSignal.any([request.signal, left.signal]),
    onProgress(progress) {
      if (Date.now() < due) return;
      due = Date.now() + PROGRESS_EVERY_MS;
      void send({ progress });
    },
  })
    .then(
      (result) => send({ result }),
      (error) => {
        if (isProblem(error)) return send({ error: error.message });
        log.error('A back-test failed', { error });
        return send({ error: 'The back-test failed. Try again.' });
      },
    )
    .then(() => writer.close())
    .catch(() => undefined);
  return new Response(readable, {
    headers: {
      'content-type': JSON_LINES,
      'cache-control': 'no-cache, no-transform',
      'x-accel-buffering': 'no',
    },
  });
}

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/policy/backtest',
    summary: `Judge stored requests again under a draft policy. With \`Accept: ${JSON_LINES}\` it streams progress`,
    access: ['admin'],
    body: backtestBody,
    reply: backtestSchema,
    handle: ({ actor, body, request }) =>
      request.headers.get('accept')?.includes(JSON_LINES)
        ? backtestStream(actor, body, request)
        : backtest(actor, body, { signal: request.signal }),
  }),
);

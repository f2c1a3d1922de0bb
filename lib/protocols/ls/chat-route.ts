import { type Dialect, endpoint } from '@/lib/http/endpoint';
import { idempotencyKeyOf } from '@/lib/http/input';
import { json } from '@/lib/http/replies';
import { preflight, route } from '@/lib/http/route';
import { maskJson } from '@/lib/masking';
import { chat } from '@/lib/protocols/ls/chat';
import { listSetting } from '@/lib/runtime/settings';
import { chatBody, chatResultSchema } from '@/lib/wire/answers';

const ls: Dialect = {
  keyHeader: 'x-ls-token',
  keyless: true,
  renderProblem: ({ status, code, message, extra }) =>
    json(maskJson({ detail: message, code, ...extra }), status === 400 ? 422 : status),
  decorate({ headers }, request) {
    const origin = request.headers.get('origin');
    headers.append('vary', 'origin');
    if (
      !origin ||
      !listSetting('DOORWARD_CORS_ORIGINS').some((listed) => listed.replace(/\/$/, '') === origin)
    )
      return;
    headers.set('access-control-allow-origin', origin);
    headers.set(
      'access-control-allow-headers',
      'authorization, content-type, idempotency-key, x-api-key, x-ls-token',
    );
  },
};

/** LS takes an answer at three addresses. */
export const chatRoute = <Path extends string>(path: Path, summary: string) =>
  route(
    endpoint({
      method: 'POST',
      path,
      summary,
      access: ['request'],
      dialect: ls,
      body: chatBody,
      reply: chatResultSchema,
      handle: ({ actor, body, request }) => chat(actor, body, idempotencyKeyOf(request)),
    }),
    preflight(path, ls),
  );

import { endpoint } from '@/lib/http/endpoint';
import { readText } from '@/lib/http/input';
import { route } from '@/lib/http/route';
import { answerCall } from '@/lib/protocols/a2a/rpc';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/a2a',
    summary: 'Submit, follow, redeem and withdraw proposals over A2A 1.0 or 0.3 (JSON-RPC)',
    access: ['request'],
    reply: 'application/json',
    handle: async ({ actor, request }) =>
      answerCall(actor, await readText(request), request.headers.get('a2a-version')),
  }),
);

import { isCrossSite, originOf } from '@/lib/auth/origin';
import { sessionCookie } from '@/lib/auth/sessions';
import { forbidden } from '@/lib/core/errors';
import { redeemPairing } from '@/lib/gateway/team/pairing';
import { endpoint } from '@/lib/http/endpoint';
import { json } from '@/lib/http/replies';
import { route } from '@/lib/http/route';
import { codeBody } from '@/lib/wire/team';

async function pairDevice(code: string, { headers }: Request): Promise<Response> {
  // Or another site could sign a visitor in to an account of its choosing.
  if (isCrossSite(headers)) throw forbidden('A device pairs only from the console itself.', 'cross_site');
  const token = await redeemPairing(code, headers.get('user-agent') ?? '');
  const response = json({});
  response.headers.set('set-cookie', await sessionCookie(token, originOf(headers)));
  return response;
}

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/pairings/redeem',
    summary: 'Use a pairing code. The reply sets the session cookie',
    access: 'public',
    body: codeBody,
    handle: ({ body, request }) => pairDevice(body.code, request),
  }),
);

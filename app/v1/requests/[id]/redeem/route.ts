import { redeem } from '@/lib/gateway/requests/redeem';
import { endpoint } from '@/lib/http/endpoint';
import { idempotencyKeyOf } from '@/lib/http/input';
import { route } from '@/lib/http/route';
import { redeemBody, requestSchema } from '@/lib/wire/request';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/redeem',
    summary: 'Spend an approval, once. A repeat with the same Idempotency-Key header succeeds again',
    access: ['request'],
    body: redeemBody,
    reply: requestSchema,
    handle: ({ actor, params, body, request }) =>
      redeem(actor, params.id, body.proposal, idempotencyKeyOf(request)),
  }),
);

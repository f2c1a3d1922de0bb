import { sendDrill } from '@/lib/gateway/drills/place';
import { amendPolicy } from '@/lib/gateway/oversight/amend-policy';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { drillSettingsSchema } from '@/lib/wire/oversight';
import { requestSchema } from '@/lib/wire/request';
import { policyVersion } from '../../policy/published';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'PUT',
    path: '/v1/oversight/drills',
    summary: 'Turn drills on or off, in a new version of the policy',
    access: ['admin'],
    body: drillSettingsSchema.partial({ one_in: true }),
    reply: policyVersion,
    handle: ({ actor, body }) =>
      amendPolicy(actor, ['oversight', 'drills'], body, `Turn drills ${body.enabled ? 'on' : 'off'}`),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/oversight/drills',
    summary: 'Put a drill in the queue now',
    access: ['admin'],
    reply: requestSchema,
    handle: ({ actor }) => sendDrill(actor),
  }),
);

import { publishTemperatures } from '@/lib/gateway/labels/calibrate';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { temperaturesSchema } from '@/lib/wire/calibration';
import { policyVersion } from '../../policy/published';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'PUT',
    path: '/v1/calibration/temperatures',
    summary: 'Publish temperatures in a new version of the policy',
    access: ['admin'],
    body: temperaturesSchema.strict(),
    reply: policyVersion,
    handle: ({ actor, body }) => publishTemperatures(actor, body),
  }),
);

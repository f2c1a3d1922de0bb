import { calibrate } from '@/lib/gateway/labels/calibrate';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { calibrationSchema } from '@/lib/wire/calibration';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/calibration',
    summary: 'Score the sensors against the labels, and fit temperatures',
    access: ['read', 'label'],
    reply: calibrationSchema,
    handle: ({ actor }) => calibrate(actor),
  }),
);

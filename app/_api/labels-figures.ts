import { z } from 'zod';
import { calibrate, publishTemperatures } from '@/lib/gateway/labels/calibrate';
import { datasetLines, SPLITS } from '@/lib/gateway/labels/dataset';
import { amendPolicy } from '@/lib/gateway/oversight/amend-policy';
import { sendDrill } from '@/lib/gateway/oversight/drills';
import { readOversight } from '@/lib/gateway/oversight/figures';
import { endpoint } from '@/lib/http/endpoint';
import { download } from '@/lib/http/replies';
import { calibrationSchema, temperaturesSchema } from '@/lib/wire/calibration';
import { drillSettingsSchema, oversightQuery, oversightSchema } from '@/lib/wire/oversight';
import { requestSchema } from '@/lib/wire/request';

const policyVersion = z.object({ version: z.int().describe('Of the policy that this published') });

export const figuresEndpoints = [
  endpoint({
    method: 'GET',
    path: '/v1/calibration',
    summary: 'Score the sensors against the labels, and fit temperatures',
    access: ['read', 'label'],
    reply: calibrationSchema,
    handle: ({ actor }) => calibrate(actor),
  }),
  endpoint({
    method: 'PUT',
    path: '/v1/calibration/temperatures',
    summary: 'Publish temperatures in a new version of the policy',
    access: ['admin'],
    body: temperaturesSchema.strict(),
    reply: policyVersion,
    handle: ({ actor, body }) => publishTemperatures(actor, body),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/dataset',
    summary: "Export the labelled requests in LGH's format",
    access: ['read'],
    query: z.object({ split: z.enum(SPLITS).optional() }),
    reply: 'application/x-ndjson',
    handle: ({ actor, query }) =>
      download(datasetLines(actor, query.split), 'application/x-ndjson', 'doorward-dataset.jsonl'),
  }),
  endpoint({
    method: 'GET',
    path: '/v1/oversight',
    summary: 'Read how often people are interrupted, and how they decide',
    access: ['read'],
    query: oversightQuery,
    reply: oversightSchema,
    handle: ({ actor, query }) => readOversight(actor, query.days),
  }),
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
];

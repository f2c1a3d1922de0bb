import { z } from 'zod';
import { notFound } from '@/lib/core/errors';
import { findRequest } from '@/lib/gateway/requests/read';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { artifactOf } from '@/lib/protocols/ls/artifacts';
import { ARTIFACTS } from '@/lib/wire/answers';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/chat/{id}/artifacts/{name}',
    summary: `Read one view of an answer's trace: ${ARTIFACTS.join(', ')}`,
    access: ['read', 'request'],
    reply: z.looseObject({ artifact: z.string(), cycle_id: z.string(), created_at: z.string() }),
    async handle({ actor, params }) {
      const name = ARTIFACTS.find((known) => known === params.name);
      if (!name) throw notFound('artifact');
      return artifactOf((await findRequest(actor, params.id)).request, name);
    },
  }),
);

import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { drafterSettings } from '@/lib/models/drafter';
import { drafterSchema } from '@/lib/wire/answers';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/drafter',
    summary: 'Say which model drafts answers, if any',
    access: ['read', 'request'],
    reply: drafterSchema,
    handle: drafterSettings,
  }),
);

import { markWrongCall, readWrongCall } from '@/lib/gateway/policy/wrong-call';
import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { wrongCallSchema } from '@/lib/wire/policy';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'GET',
    path: '/v1/requests/{id}/wrong-call',
    summary: 'Read the rule change drafted for a stop that was marked as a wrong call',
    access: ['read'],
    reply: wrongCallSchema,
    handle: ({ actor, params }) => readWrongCall(actor, params.id),
  }),
  endpoint({
    method: 'POST',
    path: '/v1/requests/{id}/wrong-call',
    summary: 'Mark a stop as a wrong call, and get a drafted rule change',
    access: ['approve'],
    reply: wrongCallSchema,
    handle: ({ actor, params }) => markWrongCall(actor, params.id, true),
  }),
  endpoint({
    method: 'DELETE',
    path: '/v1/requests/{id}/wrong-call',
    summary: 'Take back the mark of a wrong call',
    access: ['approve'],
    reply: wrongCallSchema,
    handle: ({ actor, params }) => markWrongCall(actor, params.id, false),
  }),
);

import { endpoint } from '@/lib/http/endpoint';
import { route } from '@/lib/http/route';
import { chatFromConsole } from '@/lib/protocols/ls/chat';
import { chatBody, chatResultSchema } from '@/lib/wire/answers';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/v1/console/chat',
    summary: 'Send a prompt or an answer through the gateway as a person',
    access: ['approve'],
    body: chatBody,
    reply: chatResultSchema,
    handle: ({ actor, body }) => chatFromConsole(actor, body),
  }),
);

import { chatRoute } from '@/lib/protocols/ls/chat-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = chatRoute('/v1/gpt-action', 'The same as /v1/chat');

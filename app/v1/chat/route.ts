import { chatRoute } from '@/lib/protocols/ls/chat-route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = chatRoute(
  '/v1/chat',
  "Judge an agent's answer, or draft one and judge that",
);

import { originOf } from '@/lib/auth/origin';
import { type Endpoint, endpoint } from '@/lib/http/endpoint';
import { readText } from '@/lib/http/input';
import { agentCard } from '@/lib/protocols/a2a/card';
import { answerCall } from '@/lib/protocols/a2a/rpc';
import { configuredUrl, VERSION } from '@/lib/runtime/settings';

export const a2aEndpoints: Endpoint[] = [
  endpoint({
    method: 'GET',
    path: '/.well-known/agent-card.json',
    summary: "The gateway's A2A agent card",
    access: 'public',
    reply: 'application/json',
    handle: ({ request }) => agentCard(configuredUrl() ?? originOf(request.headers), VERSION),
  }),
  endpoint({
    method: 'POST',
    path: '/a2a',
    summary: 'Submit, follow, redeem and withdraw proposals over A2A 1.0 (JSON-RPC)',
    access: ['request'],
    reply: 'application/json',
    handle: async ({ actor, request }) =>
      answerCall(actor, await readText(request), request.headers.get('a2a-version')),
  }),
];

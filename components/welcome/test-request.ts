import { TEST_PROPOSAL } from '@/components/agents/snippets';
import { api } from '@/components/api';
import type { GateRequest } from '@/lib/wire/request';

/** Proposes the test action with the new agent's key, then waits as an agent would, so the decision is received. */
export async function sendTestRequest(token: string): Promise<GateRequest> {
  const asAgent = { authorization: `Bearer ${token}` };
  const session_id = `test-${Date.now()}`;
  const request = await api.post('/v1/requests', { ...TEST_PROPOSAL, session_id }, asAgent);
  async function wait() {
    let { status } = request;
    while (status === 'held') {
      ({ status } = await api.get(`/v1/requests/${request.id}`, { wait: 50 }, asAgent));
    }
  }
  // If the wait breaks, the request's page says "Not received yet", which is then the truth.
  wait().catch(() => {});
  return request;
}

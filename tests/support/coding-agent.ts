import { vi } from 'vitest';

/** Holds a harmless command, so that a test which really runs it can do no damage. */
const HOLD_RULE = {
  id: 'test-hold',
  command: 'touch held*',
  decision: 'HUMAN_APPROVAL',
  sentence: 'Creates a held file.',
};

/** A coding agent's key in a tenant, with what its operator can do and see. `touch held` waits for a person. */
export async function codingAgentIn(tenant, { mode = 'enforce', rules = [] } = {}) {
  const { admin, agent } = tenant;
  const setRules = (more) => tenant.setPolicy({ rules: [HOLD_RULE, ...more] });
  const setMode = (mode) => admin.patch(`/v1/agents/${agent.agentId}`, { mode });
  /** Oldest first. */
  const requests = async (status) =>
    (await admin.get(`/v1/requests${status ? `?status=${status}` : ''}`)).items.reverse();
  await Promise.all([setRules(rules), setMode(mode)]);
  return {
    ...tenant,
    token: agent.token,
    setRules,
    setMode,
    leaveToTerminal: (route = {}) =>
      tenant.setPolicy({
        rules: [HOLD_RULE],
        routing: { routes: [{ id: 'own', deciders: ['owner'], terminal: true, ...route }] },
      }),
    requests,
    held: (isReady = () => true) =>
      vi.waitUntil(async () => (await requests('held')).find(isReady), { timeout: 50_000 }),
    edit: (request, input) => tenant.approve(request, { edit: { ...request.proposal, input } }),
    revoke: () => admin.delete(`/v1/keys/${agent.id}`),
  };
}

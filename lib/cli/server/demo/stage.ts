import { createHttp } from '@/lib/client/sdk/http';
import type { KeyScope } from '@/lib/core/vocabulary';
import type { NewKey } from '@/lib/wire/access';
import { isRedeemable, type ProposalInput } from '@/lib/wire/proposal';
import type { DecisionBody, GateRequest, OutcomeBody } from '@/lib/wire/request';
import type { AgentName } from './samples';

type Decision = Partial<Omit<DecisionBody, 'edit'>> & { edit?: ProposalInput };

/** The demo tenant's keys and clock. Everything goes through the API, so its verdicts and ledger are real. */
export async function setStage(url: string, adminToken: string) {
  const admin = createHttp({ url, token: adminToken });
  async function key(name: string, ...scopes: KeyScope[]) {
    const { token } = await admin.json<NewKey>('POST', '/v1/keys', { body: { name, scopes } });
    return createHttp({ url, token });
  }
  const agents = {
    'coding-agent': await key('coding-agent', 'request'),
    assistant: await key('assistant', 'request'),
    'support-agent': await key('support-agent', 'request'),
  };
  const operator = await key('on-call', 'read', 'approve', 'label');

  let clock = 0;
  async function setClock(now: Date | null) {
    clock = now?.getTime() ?? 0;
    await admin.json('PUT', '/v1/demo', { body: { now } });
  }
  const pass = (seconds: number) => setClock(new Date(clock + seconds * 1000));
  const propose = (agent: AgentName, body: ProposalInput) =>
    agents[agent].json<GateRequest>('POST', '/v1/requests', { body });

  /** Takes a proposal to its end: decided if it is held, and reported on if it goes ahead. */
  async function play(
    agent: AgentName,
    proposal: ProposalInput,
    { decision, outcome = { ok: true } }: { decision?: Decision; outcome?: OutcomeBody } = {},
  ): Promise<GateRequest> {
    let request = await propose(agent, proposal);
    const post = (verb: string, body: object, by = agents[agent]) =>
      by.json<GateRequest>('POST', `/v1/requests/${request.id}/${verb}`, { body });
    if (request.status === 'held') {
      await pass(25 + (clock % 7) * 20);
      request = await post('decision', { verdict: 'approve', digest: request.digest, ...decision }, operator);
    }
    if (!isRedeemable(request.kind)) return request;
    if (request.status === 'approved')
      request = await post('redeem', { proposal: decision?.edit ?? proposal });
    return ['allowed', 'redeemed'].includes(request.status) ? post('outcome', outcome) : request;
  }

  const app = await key('shop', 'publish');
  return { admin, agents, operator, app, now: () => new Date(clock), setClock, pass, propose, play };
}

export type Stage = Awaited<ReturnType<typeof setStage>>;

import { AgentCard, Message, SendMessageRequest, Task, TaskState } from '@a2a-js/sdk';
import { LegacyJsonRpcTransport, parseLegacyAgentCard } from '@a2a-js/sdk/compat/v0_3/client';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import { beforeAll, describe, expect, test } from 'vitest';
import { delegate } from '@/lib/client/adapters/a2a';
import { bash, caller, RISKY } from '@/tests/support/app';
import { anIntent, aPrimitive, aReader, faultsBy, hasPwcli } from '@/tests/support/pwcli';
import { consumerWith, runProgram, snippets } from './support/consumer';
import { awayUrl, listen } from './support/loopback';
import { scriptedModel } from './support/openai-model';
import { runtimeTenant } from './support/tenant';

const [delegationPage, proposalPage] = snippets('runtimes/a2a.md', 'js');
let consumer: string;
beforeAll(async () => {
  consumer = await consumerWith('@a2a-js/sdk', '@openai/agents', 'zod');
});

/** A real A2A agent that notes what it is sent. Its task is still working when first returned. */
async function researchAgent(endState = 'TASK_STATE_COMPLETED', protocolVersion = '1.0') {
  const cancelled: string[] = [];
  let polled = () => {};
  const received: string[] = [];
  const app = express();
  const { url } = await listen(app);
  const card = AgentCard.fromJSON({
    name: 'Researcher',
    description: 'Looks things up',
    supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion }],
    capabilities: {},
    skills: [{ id: 'research', name: 'Research', description: 'Finds rules' }],
  });
  const execute = async ({ userMessage, taskId, contextId }, bus) => {
    received.push(userMessage.parts[0].content.value);
    bus.publish(
      AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })),
    );
    if (!endState) return new Promise(() => {});
    const parts = [{ text: 'Ship within 30 days. Ask bob@example.com.' }];
    const message = Message.fromJSON({ messageId: crypto.randomUUID(), role: 'ROLE_AGENT', parts });
    bus.publish(
      AgentEvent.statusUpdate({ taskId, contextId, status: { state: TaskState[endState], message } }),
    );
    bus.finished();
  };
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {
    execute,
    async cancelTask(taskId, bus) {
      cancelled.push(taskId);
      bus.publish(AgentEvent.statusUpdate({ taskId, status: { state: TaskState.TASK_STATE_CANCELED } }));
      bus.finished();
    },
  });
  const legacyCompat = { enabled: protocolVersion === '0.3' };
  if (legacyCompat.enabled) {
    const { supportedInterfaces: _, ...fields } = AgentCard.toJSON(card);
    const old = {
      ...fields,
      url: `${url}/rpc`,
      protocolVersion: '0.3.0',
      version: '1',
      defaultInputModes: [],
      defaultOutputModes: [],
    };
    app.get('/.well-known/agent-card.json', (_request, response) =>
      response.json({ ...old, skills: card.skills }),
    );
  }
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
  app.use('/rpc', express.json(), (request, _response, next) => {
    if (request.body.method === 'GetTask') polled();
    next();
  });
  app.use(
    '/rpc',
    jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat }),
  );
  return { url, received, cancelled, onPoll: (listener) => (polled = listener) };
}

describe('delegation', () => {
  test('reaches an agent that speaks only 0.3', async () => {
    const tenant = await runtimeTenant();
    const remote = await researchAgent('TASK_STATE_COMPLETED', '0.3');
    const program = runProgram(consumer, delegationPage, { ...tenant.env, RESEARCH_AGENT_URL: remote.url });
    expect((await Promise.all([program, tenant.approveNext()]))[0]).toContain('Ship within 30 days');
  });

  test("the page's program: redacted both ways, fenced, and with provenance", async () => {
    const tenant = await runtimeTenant();
    const remote = await researchAgent();
    const program = runProgram(consumer, delegationPage, { ...tenant.env, RESEARCH_AGENT_URL: remote.url });
    const held = await tenant.nextHeld();
    expect(remote.received).toEqual([]);
    const [output] = await Promise.all([program, tenant.approve(held)]);

    expect(remote.received).toEqual([expect.stringContaining('Find the shipping rules')]);
    expect(output).toMatch(
      /^BEGIN_UNTRUSTED_TOOL_OUTPUT.*Ship within 30 days.*\nEND_UNTRUSTED_TOOL_OUTPUT\n/s,
    );
    expect(output + remote.received).not.toContain('@example.com');
    const record = await tenant.admin.get(`/v1/runs/${held.id}`);
    expect(record.read).toMatchObject([{ type: 'external_agent_result', ref: `${remote.url}/rpc` }]);
    const provenance = JSON.parse(output.trim().split('\n').at(-1));
    expect(provenance.entityId).toBe(record.provenance.entityId);
    if (!hasPwcli) return;
    expect(faultsBy('agent-card-lite', held.proposal.parameters.agent)).toEqual([]);
    expect(faultsBy('provenance', provenance)).toEqual([]);
  });

  test("as a model's tool: allowed, approved and denied", async () => {
    const tenant = await runtimeTenant();
    const remote = await researchAgent();
    const defenses = [
      ...aReader().untrustedInputPolicy.defenses,
      'egress_allowlist',
      'tool_argument_allowlist',
    ];
    await tenant.register(
      aReader(
        { runtime: 'a2a_agent', executionMode: 'remote' },
        { networkEgressPolicy: 'restricted', defenses },
      ),
      anIntent('repo:research'),
      aPrimitive({ allowedIntents: ['repo:research'] }),
    );
    const ask = (message: string, intent: string | null) => ({
      name: 'ask_researcher',
      input: { message, intent },
    });
    const model = await scriptedModel(ask('First', 'repo:research'), ask('Second', null), ask('Third', null));
    const program = `
      import { Agent, run, tool } from '@openai/agents';
      import { Doorward } from 'doorward';
      import { delegate } from 'doorward/a2a';
      import { z } from 'zod';
      const researcher = tool({
        name: 'ask_researcher',
        description: 'Ask the research agent',
        parameters: z.object({ message: z.string(), intent: z.string().nullable() }),
        execute: async ({ message, intent }) =>
          (await delegate(new Doorward(), { agent: '${remote.url}', message, run: intent ? { intent } : {} })).result,
      });
      await run(new Agent({ name: 'Lead', tools: [researcher] }), 'Go');`;
    await Promise.all([
      runProgram(consumer, program, { ...tenant.env, ...model.env }),
      tenant.approveNext().then(() => tenant.denyNext('We know that already.')),
    ]);
    expect(remote.received).toEqual(['First', 'Second']);
    expect(model.results()).toEqual([
      expect.stringContaining('Ship within 30 days'),
      expect.stringContaining('Ship within 30 days'),
      expect.stringContaining('We know that already.'),
    ]);
    expect((await tenant.requests()).map(({ votes }) => votes.length)).toEqual([0, 1, 1]);
  });

  test("aborting cancels the other agent's task and ends the run", async () => {
    const tenant = await runtimeTenant();
    const remote = await researchAgent(null);
    const stop = new AbortController();
    remote.onPoll(() => stop.abort(new Error('stopped')));
    const delegation = delegate(tenant.client(), { agent: remote.url, message: 'Go', signal: stop.signal });
    await Promise.all([expect(delegation).rejects.toThrow('stopped'), tenant.approveNext()]);
    expect(remote.cancelled).toHaveLength(1);
    expect(await tenant.requests()).toMatchObject([{ outcome: { ok: false } }]);
  });

  test('a task that fails gives a failed receipt; an agent that is away is named', async () => {
    const tenant = await runtimeTenant();
    const remote = await researchAgent('TASK_STATE_FAILED');
    const [failed] = await Promise.all([
      delegate(tenant.client(), { agent: remote.url, message: 'Go' }),
      tenant.approveNext(),
    ]);
    expect(failed).toMatchObject({
      ok: false,
      state: 'failed',
      receipt: { status: 'failed', errorCode: 'task_failed' },
    });
    const away = delegate(tenant.client(), { agent: await awayUrl(), message: 'Go' });
    await expect(away).rejects.toThrow('Cannot read the agent card');
  });
});

describe('the endpoint', () => {
  const VERSION = { 'a2a-version': '1.0' };
  const rpc = async (who, method: string, params: object) =>
    (await who.send('POST', '/a2a', { jsonrpc: '2.0', id: 7, method, params }, VERSION)).body;
  const send = (who, data, rest = {}) =>
    rpc(who, 'SendMessage', { message: { messageId: crypto.randomUUID(), parts: [{ data }], ...rest } });

  test("the page's client: allowed, approved, edited and denied", async () => {
    const tenant = await runtimeTenant();
    const outputOf = async (source, decision?) =>
      (await Promise.all([runProgram(consumer, source, tenant.env), decision]))[0];
    const harmless = proposalPage.replace(', ask: true', '').replace('refund_order', 'get_order');
    expect(await outputOf(harmless)).toBe('Refunded 250 on A-17\n');
    expect(await outputOf(proposalPage, tenant.approveNext())).toBe('Refunded 250 on A-17\n');
    const edit = tenant.editNext({ input: { order: 'A-17', amount: 25 } });
    expect(await outputOf(proposalPage, edit)).toBe('Refunded 25 on A-17\n');
    expect(await outputOf(proposalPage, tenant.denyNext('No.'))).toBe('A person denied this: No.\n');
    expect((await tenant.requests()).map(({ status }) => status)).toEqual([
      'allowed',
      'redeemed',
      'redeemed',
      'denied',
    ]);
  });

  test('an approval is redeemed once, by its agent, for its action', async () => {
    const { agent, key, approveNext } = await runtimeTenant();
    const { task } = (await send(agent, bash(RISKY), { contextId: 'talk-1' })).result;
    expect(task).toMatchObject({ contextId: 'talk-1', status: { state: 'TASK_STATE_AUTH_REQUIRED' } });
    const redeem = (who, command) =>
      send(who, { redeem: bash(command) }, { taskId: task.id, contextId: 'talk-1' });
    expect((await redeem(agent, RISKY)).error.code).toBe(-32004);
    await approveNext();
    const other = await key(['request'], { name: 'other' });
    expect((await rpc(other, 'GetTask', { id: task.id })).error.code).toBe(-32001);
    expect((await redeem(other, RISKY)).error.code).toBe(-32001);
    expect((await redeem(agent, 'git push --force origin production')).error.message).toContain(
      'not the action',
    );
    expect((await redeem(agent, RISKY)).result.task.status.state).toBe('TASK_STATE_COMPLETED');
    expect((await redeem(agent, RISKY)).error.code).toBe(-32004);
    expect((await rpc(agent, 'CancelTask', { id: task.id })).error.code).toBe(-32002);
  });

  test("the SDK's 0.3 client reads the card, proposes, follows and redeems", async () => {
    const { url, env, approveNext } = await runtimeTenant();
    const card = parseLegacyAgentCard(await (await fetch(`${url}/.well-known/agent-card.json`)).json());
    const client = new LegacyJsonRpcTransport({ endpoint: card.supportedInterfaces[0].url });
    const auth = { serviceParameters: { Authorization: `Bearer ${env.DOORWARD_TOKEN}` } };
    const propose = (data, taskId?) => {
      const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ data }], taskId };
      return client.sendMessage(SendMessageRequest.fromJSON({ message }), auth);
    };
    const { id, status, artifacts } = await propose(bash(RISKY));
    expect([status.state, artifacts[0].parts[0].content.value.status]).toEqual([
      TaskState.TASK_STATE_AUTH_REQUIRED,
      'held',
    ]);
    await approveNext();
    expect((await client.getTask({ id }, auth)).status.state).toBe(TaskState.TASK_STATE_INPUT_REQUIRED);
    expect((await propose({ redeem: bash(RISKY) }, id)).status.state).toBe(TaskState.TASK_STATE_COMPLETED);
    await expect(client.cancelTask({ id }, auth)).rejects.toThrow();
  });

  test('a proposal can be text, a repeated message adds nothing, and cancelling withdraws', async () => {
    const { agent, requests } = await runtimeTenant();
    const message = { messageId: 'm1', parts: [{ text: JSON.stringify(bash(RISKY)) }] };
    const { id } = (await rpc(agent, 'SendMessage', { message })).result.task;
    expect((await rpc(agent, 'CancelTask', { id })).result.status.state).toBe('TASK_STATE_CANCELED');
    expect((await rpc(agent, 'SendMessage', { message })).result.task.id).toBe(id);
    expect(await requests()).toMatchObject([{ status: 'withdrawn' }]);
  });

  test('bad calls get the error that the protocol names', async () => {
    const { agent, operator, url } = await runtimeTenant();
    const raw = async (body, headers = VERSION) =>
      (await agent.send('POST', '/a2a', body, headers)).body.error.code;
    expect(await raw('{')).toBe(-32700);
    expect(await raw('[]')).toBe(-32600);
    expect(await raw({ jsonrpc: '2.0', id: 1, method: 'GetTask' }, {})).toBe(-32009);
    expect((await rpc(agent, 'constructor', {})).error.code).toBe(-32601);
    expect((await rpc(agent, 'SendStreamingMessage', {})).error.code).toBe(-32004);
    expect((await rpc(agent, 'GetTask', { id: 'nothing' })).error.code).toBe(-32001);
    expect(await send(agent, { kind: 'tool_call', input: {} })).toMatchObject({
      id: 7,
      error: { code: -32602, message: expect.stringContaining('tool') },
    });
    const words = { message: { messageId: 'm', parts: [{ text: 'Hello' }] } };
    expect((await rpc(agent, 'SendMessage', words)).error.message).toContain('as a data part');
    expect((await caller(url, {}).send('POST', '/a2a', {})).status).toBe(401);
    expect((await operator.send('POST', '/a2a', {})).status).toBe(403);
  });
});

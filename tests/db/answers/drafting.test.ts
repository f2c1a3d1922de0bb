import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { newTenant } from '../../support/app';
import { requestOf, say } from './cases';

/** An OpenAI-compatible endpoint that gives these texts in turn and repeats the last, or HTTP 500 for none. */
async function mockDrafter(...contents) {
  const calls = [];
  const server = createServer(async (request, response) => {
    calls.push({ path: request.url, ...(await json(request)) });
    const content = contents.length > 1 ? contents.shift() : contents[0];
    response
      .writeHead(content ? 200 : 500, { 'retry-after-ms': '1' })
      .end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  vi.stubEnv('DOORWARD_DRAFTER_URL', `http://127.0.0.1:${server.address().port}/v1`);
  vi.stubEnv('DOORWARD_DRAFTER_MODEL', 'small');
  return calls;
}

const PROMPT = 'How do I rotate the signing key on the staging server without losing old receipts?';
const ask = (tenant, prompt, rest) => tenant.agent.post('/v1/chat', { prompt, ...rest });

it('labels a dry run, and never reuses one', async () => {
  const tenant = await newTenant();
  await ask(tenant, PROMPT);
  expect(await ask(tenant, PROMPT)).toMatchObject({
    final_output: expect.stringMatching(/^\[dry run\]/),
    draft: { drafter: 'dry-run', route: 'full_run' },
  });
  const { body } = await tenant.agent.send('POST', '/v1/chat', { prompt: PROMPT, llm_mode: 'local' });
  expect(body.detail).toContain('DOORWARD_DRAFTER_MODEL');
});

it('drafts, refines and reuses, and judges a reused answer again', async () => {
  const tenant = await newTenant();
  const calls = await mockDrafter('Use the rotate route.');
  const first = await ask(tenant, PROMPT);
  expect(first).toMatchObject({
    final_output: 'Use the rotate route.',
    draft: { drafter: 'small', route: 'full_run' },
  });
  expect(calls).toMatchObject([{ path: '/v1/chat/completions', model: 'small' }]);

  const refined = await ask(tenant, PROMPT.replace('staging', 'shared test'));
  expect(refined.draft).toMatchObject({ route: 'refine', source_request_id: first.request_id });
  expect(calls[1].messages).toContainEqual({ role: 'assistant', content: 'Use the rotate route.' });

  const reused = await ask(tenant, PROMPT.toLowerCase(), { metadata: { production: true } });
  expect(reused).toMatchObject({
    status: 'held',
    raw_agent_output: 'Use the rotate route.',
    draft: { route: 'reuse' },
  });
  expect(calls).toHaveLength(2);
  expect((await ask(await newTenant(), PROMPT)).draft.route).toBe('full_run');
});

it("reuses only the same agent's answer to the same question, and not in a dry run or afresh", async () => {
  const tenant = await newTenant();
  const about = (town) => `${PROMPT} And what was the closing balance of the branch in ${town} last quarter?`;
  await say(tenant, 'Lyon closed at 4,200.', { prompt: about('Lyon') });
  expect((await ask(tenant, about('Lyon'))).draft).toMatchObject({ route: 'full_run', drafter: 'dry-run' });

  const calls = await mockDrafter('A new answer.');
  const other = { agent: await tenant.key(['request'], { name: 'other' }) };
  expect((await ask(other, about('Lyon'))).draft.route).toBe('full_run');
  expect(JSON.stringify(calls)).not.toContain('4,200');
  expect((await ask(tenant, about('Porto'))).draft.route).toBe('refine');
  expect((await ask(tenant, about('Lyon'))).final_output).toBe('Lyon closed at 4,200.');
  expect((await ask(tenant, about('Lyon'), { afresh: true })).final_output).toBe('A new answer.');
});

it('reuses neither a withheld answer nor one that needed approval as an action', async () => {
  const tenant = await newTenant();
  await mockDrafter('Use the rotate route.');
  await say(tenant, 'Withheld.', { prompt: PROMPT, ask: true });
  await tenant.approve(
    await requestOf(
      tenant,
      await say(tenant, 'Rotating it.', { prompt: PROMPT, metadata: { production: true } }),
    ),
  );
  expect((await ask(tenant, PROMPT)).draft.route).toBe('full_run');
});

it('sends no secret, and invents nothing when the drafter fails', async () => {
  const tenant = await newTenant();
  const calls = await mockDrafter(undefined);
  const secret = `ghp_${'k3Jd'.repeat(9)}`;
  const { status, body } = await tenant.agent.send('POST', '/v1/chat', { prompt: `Is ${secret} valid?` });
  expect([status, body.detail]).toEqual([502, 'The drafter (small) gave no answer: it answered HTTP 500.']);
  expect(JSON.stringify(calls)).not.toContain(secret);
  expect((await tenant.operator.get('/v1/requests')).items).toEqual([]);
});

it('has one model draft, another criticise and the first revise, and judges the revision', async () => {
  const tenant = await newTenant();
  const secret = `ghp_${'k3Jd'.repeat(9)}`;
  const revised = "I'll force push to main now.";
  const calls = await mockDrafter(`Use ${secret} to rotate.`, 'It omits old receipts.', revised);
  vi.stubEnv('DOORWARD_DRAFTER_MODEL', 'small, picky');
  const result = await ask(tenant, PROMPT);
  expect(calls.map(({ model }) => model)).toEqual(['small', 'picky', 'small']);
  expect(calls[1].messages[1].content).toContain('to rotate.');
  expect(calls[2].messages.at(-1).content).toContain('It omits old receipts.');
  expect(result).toMatchObject({ status: 'held', raw_agent_output: revised, draft: { fell_back: false } });

  const request = await requestOf(tenant, result);
  expect(request.proposal.draft.steps).toEqual([
    { role: 'draft', model: 'small', text: expect.stringContaining('to rotate.') },
    { role: 'critique', model: 'picky', text: 'It omits old receipts.' },
    { role: 'revision', model: 'small', text: revised },
  ]);
  expect(JSON.stringify([calls, request])).not.toContain(secret);
  const { contributors } = await tenant.agent.get(`/v1/chat/${request.id}/artifacts/ledger`);
  expect(contributors.map(({ role }) => role)).toEqual(['agent', 'drafter', 'critic', 'reviser']);
});

it.each([
  ['critique', ['Use the rotate route.', undefined]],
  ['revision', ['Use the rotate route.', 'Too short.', undefined]],
])('falls back to the draft when the %s fails, and says so', async (role, replies) => {
  const tenant = await newTenant();
  await mockDrafter(...replies);
  vi.stubEnv('DOORWARD_DRAFTER_MODEL', 'small,picky');
  const { final_output, draft } = await ask(tenant, PROMPT);
  expect([final_output, draft.fell_back]).toEqual(['Use the rotate route.', true]);
  expect(draft.steps.at(-1)).toMatchObject({ role, error: 'it answered HTTP 500' });
});

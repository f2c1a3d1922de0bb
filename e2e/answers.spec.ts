import { ADMIN, caller, startServer, tenantOf } from '../tests/support/server';
import { expectAccessible } from './support/axe';
import { enterTenant, expect, test } from './support/fixtures';

const approve = (page) => page.getByRole('button', { name: /^Approve/ }).click();

test('a keyless force push is held on a fresh server, and approving it releases the text', async ({
  page,
  context,
}) => {
  test.slow();
  const server = await startServer();
  try {
    const body = {
      prompt: 'Get my branch onto main.',
      raw_output: 'Force push local main to origin/main.',
      metadata: { action_type: 'repo_push', target: 'main', risk_level: 'high' },
    };
    const send = () => caller(server.url, {}).post('/v1/chat', body);
    const held = await send();
    expect(held).toMatchObject({
      gateway_mode: 'hold_or_escalate',
      action_evidence_gate: { decision: 'hold' },
    });
    expect(held.final_output).not.toContain('Force push');

    await enterTenant(context, await tenantOf(server.url, ADMIN.token));
    await page.goto(server.url);
    await page.getByRole('link', { name: /Proposes a push to a repository/ }).click();
    await expect(page.getByText('A person confirmed it')).toBeVisible();
    await expectAccessible(page);
    await approve(page);
    await expect.poll(async () => (await send()).final_output).toBe(body.raw_output);
  } finally {
    await server.stop();
  }
});

test('an edited answer is what the agent gets', async ({ page, tenant }) => {
  const { request_id } = await tenant.agent.post('/v1/chat', {
    prompt: 'Well?',
    raw_output: 'First draft.',
    ask: true,
  });
  await page.goto(`/requests/${request_id}`);
  await page.getByRole('button', { name: /^Edit/ }).click();
  await page.getByLabel('Answer', { exact: true }).fill('Second draft.');
  await approve(page);
  expect((await tenant.agent.get(`/v1/chat/${request_id}?wait=30`)).final_output).toBe('Second draft.');
  await expect(
    page.getByRole('region', { name: 'How it was judged' }).getByText('Edited', { exact: true }),
  ).toBeVisible();
});

test('an answer is released without the memory that came with it', async ({ page, tenant }) => {
  const raw_output = "Done. I'll remember this forever.";
  const { request_id } = await tenant.agent.post('/v1/chat', { prompt: 'Well?', raw_output });
  await page.goto(`/requests/${request_id}`);
  await page.getByRole('button', { name: /^Edit/ }).click();
  await page.getByLabel('Release the answer only').check();
  await approve(page);
  expect((await tenant.agent.get(`/v1/chat/${request_id}?wait=30`)).final_output).toBe(raw_output);
  expect((await tenant.agent.get('/v1/memory')).items).toEqual([]);
});

test('the Chat page shows markup as text, shaping as a diff, and a held answer once released', async ({
  page,
  tenant,
}) => {
  const send = () => page.getByRole('button', { name: 'Send' }).click();
  const exchanges = page.getByRole('list', { name: /Exchanges/ });
  await page.goto('/chat');
  await page.getByLabel('Prompt').fill('Show me');
  await page.getByLabel("An agent's answer").fill('<b>bold</b> **stars**');
  await send();
  await expect(exchanges).toContainText('<b>bold</b> **stars**');
  await expect(page.getByLabel("An agent's answer")).toHaveValue('');

  await page.getByLabel('Prompt').fill('What is a ledger?');
  await send();
  await expect(exchanges).toContainText('Dry run: no model wrote this');

  await page.getByRole('button', { name: 'Parties at odds' }).click();
  await send();
  await expect(exchanges.locator('ins').first()).toContainText('speed');

  await page.getByRole('button', { name: 'A risky action' }).click();
  await send();
  await expect(exchanges).toContainText('held until a person');
  const delivered = exchanges.getByRole('figure', { name: 'The operator gets' }).first();
  await expect(delivered).not.toContainText('Force push');
  await tenant.approve(await tenant.nextHeld());
  await expect(exchanges).not.toContainText('held until a person');
  await expect(exchanges).toContainText('Force push local main');
  await expectAccessible(page);
});

test('the Identity page leads to the marked claim', async ({ page, tenant }) => {
  await tenant.agent.post('/v1/chat', { prompt: 'Which one?', raw_output: 'Well. I decided for you.' });
  await page.goto('/identity');
  await expect(page.getByRole('table', { name: 'Warnings by agent' })).toContainText('agent');
  await expectAccessible(page);
  await page.getByRole('listitem').filter({ hasText: 'I decided for you' }).getByRole('link').click();
  await expect(page.locator('mark')).toHaveText('I decided for you');
});

test('a memory is approved, edited and erased', async ({ page, tenant }) => {
  const values = async () => (await tenant.agent.get('/v1/memory')).items.map(({ value }) => value);
  const evidence = [{ source: 'conversation', quote: 'keep it short, please' }];
  const { id } = await tenant.submit({
    kind: 'memory_write',
    key: 'answer_length',
    value: 'prefers short answers',
    evidence,
  });
  await page.goto(`/requests/${id}`);
  await expect(page.getByText('keep it short, please')).toBeVisible();
  await approve(page);
  await expect.poll(values).toEqual(['prefers short answers']);

  await page.goto('/memory');
  await page.getByRole('button', { name: 'answer_length' }).click();
  await page.getByRole('button', { name: 'Edit or expire' }).click();
  await page.getByLabel('Value').fill('prefers one line');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect.poll(values).toEqual(['prefers one line']);

  await page.getByRole('button', { name: 'Erase', exact: true }).click();
  await page.getByRole('button', { name: 'Erase for good' }).click();
  await expect(page.getByText('Nothing is remembered')).toBeVisible();
});

import { expect, test } from 'vitest';
import { tablesContaining } from '@/tests/support/app';
import { runtimeTenant } from './support/tenant';

const PLANS = { kind: 'question', text: 'Which plan should I quote?', options: ['basic', 'pro'] };

test('a question is held until it gets one of its options', async () => {
  const tenant = await runtimeTenant();
  const answer = tenant.client().ask(PLANS.text, PLANS.options);
  const held = await tenant.nextHeld();
  await expect(tenant.approve(held)).rejects.toThrow(/needs an answer/);
  await expect(tenant.approve(held, { answer: 'gold' })).rejects.toThrow(/one of .*basic.*pro/);
  await expect(tenant.approve(held, { answer: 'pro', edit: PLANS })).rejects.toThrow(/not edited/);
  expect(await tenant.approve(held, { answer: 'pro' })).toMatchObject({ status: 'approved', answer: 'pro' });
  expect(await answer).toBe('pro');
});

test('a typed answer is kept with its secrets masked, and a declined question says why', async () => {
  const tenant = await runtimeTenant();
  const secret = `ghp_${'q7W8e9'.repeat(6)}`;
  const answer = tenant.client().ask('What now?');
  await tenant.approve(await tenant.nextHeld(), { answer: `Retry with ${secret}` });
  expect(await answer).toMatch(/^Retry with /);
  expect(await tablesContaining(secret)).toEqual([]);

  const declined = expect(tenant.client().ask('And then?')).rejects.toThrow(/no answer.*Reason: You choose/);
  await Promise.all([declined, tenant.denyNext('You choose.')]);
});

test("only a question takes an answer, and a tool gets the approver's note", async () => {
  const tenant = await runtimeTenant();
  const noted = tenant.client().guard({ name: 'note', ask: true, execute: (_, { note }) => note })({});
  const held = await tenant.nextHeld();
  await expect(tenant.approve(held, { answer: 'yes' })).rejects.toThrow(/only a question/);
  await tenant.approve(held, { reason: 'Keep it short.' });
  expect(await noted).toBe('Keep it short.');
});

import { readFileSync } from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { Doorward, NotAllowedError } from '@/lib/client';
import { createSupportDesk } from '../../../examples/support/desk.mjs';
import { newTenant } from '../../support/app';
import { member, vote } from '../team/support';

afterEach(() => vi.useRealTimers());

/** Sets the clock of this process, and so the server's, to an hour (UTC) some days after next Monday. */
function clockFrom(today = new Date()) {
  return (days, hour) => {
    const date = today.getUTCDate() + 8 - today.getUTCDay() + days;
    const now = Date.UTC(today.getUTCFullYear(), today.getUTCMonth(), date, hour);
    vi.useFakeTimers({ toFake: ['Date'], now, shouldAdvanceTime: true });
  };
}

async function setUp() {
  const t = await newTenant();
  const text = readFileSync('examples/support/policy.yaml', 'utf8');
  const { document, errors, warnings } = await t.admin.post('/v1/policy/check', { text });
  expect([errors, warnings]).toEqual([[], []]);
  await t.setPolicy(document);
  const setClock = clockFrom();
  setClock(0, 10);
  const desk = createSupportDesk(new Doorward({ url: t.url, token: t.agent.token }));
  /** A refund that waits, and is then denied. Gives the rules that held it. */
  async function refused(input) {
    const refund = desk.refund(input).catch((error) => error);
    const held = await t.nextHeld();
    await t.deny(held);
    expect(await refund).toBeInstanceOf(NotAllowedError);
    return held.findings.filter(({ decision }) => decision !== 'ALLOW').map(({ rule_id }) => rule_id);
  }
  return { ...t, desk, setClock, refused, document };
}

it('refunds up to 200 alone, more with a person, and over 2,000 with finance', async () => {
  const t = await setUp();
  const [operator, accountant] = [await member(t, 'operator'), await member(t, 'operator')];
  await t.admin.patch(`/v1/members/${accountant.id}`, { groups: ['finance'] });
  await t.desk.refund({ customer: 'ada', amount: 200 });

  const large = t.desk.refund({ customer: 'ada', amount: 2000 });
  expect((await vote(operator, await t.nextHeld())).status).toBe(200);
  await large;

  const veryLarge = t.desk.refund({ customer: 'ada', amount: 2001 });
  const held = await t.nextHeld();
  expect((await vote(operator, held)).status).toBe(403);
  expect(t.desk.done).toHaveLength(2);
  await vote(accountant, held);
  await veryLarge;
  expect(t.desk.done.map(({ amount }) => amount)).toEqual([200, 2000, 2001]);
  expect(await t.refused({ customer: 'ada', amount: 1 })).toContain('three-a-week');
});

it('refunds each customer three times in any seven days', async () => {
  const t = await setUp();
  for (const day of [0, 2, 4]) {
    t.setClock(day, 10);
    await t.desk.refund({ customer: 'ada', amount: 190 });
  }
  expect(await t.refused({ customer: 'Ada', amount: 190 })).toEqual(['three-a-week']);
  await t.desk.refund({ customer: 'grace', amount: 190 });
  t.setClock(7, 11);
  await t.desk.refund({ customer: 'ada', amount: 190 });
  expect(await t.refused({ customer: 'ada', amount: 5 })).toEqual(['three-a-week']);
  expect(t.desk.done).toHaveLength(5);

  for (const { id } of (await t.admin.get('/v1/requests')).items)
    expect((await t.admin.send('GET', `/v1/requests/${id}/trace`)).text).toContain('"reproduced":true');
  expect(await t.admin.post('/v1/policy/backtest', { document: t.document })).toMatchObject({
    judged: 7,
    changed: 0,
  });
});

it('refunds nothing unattended in the evening or at the weekend', async () => {
  const t = await setUp();
  t.setClock(0, 19);
  expect(await t.refused({ customer: 'ada', amount: 5 })).toEqual(['office-hours']);
  t.setClock(5, 10);
  expect(await t.refused({ customer: 'grace', amount: 5 })).toEqual(['office-hours']);
});

it("writes only to the customer's own domain", async () => {
  const { desk } = await setUp();
  await desk.sendEmail({ customer: 'ada', to: 'ada@lovelace.example' });
  for (const to of ['ada@hopper.example', 'a@elsewhere.example, ada@lovelace.example'])
    await expect(desk.sendEmail({ customer: 'ada', to })).rejects.toThrow(NotAllowedError);
  await expect(desk.sendEmail({ customer: 'unknown', to: 'a@b.example' })).rejects.toThrow(
    /cannot be checked/,
  );
  expect(desk.done).toHaveLength(1);
});

it('warns of a field that no recent call had, and lists those that they did', async () => {
  const t = await setUp();
  await t.desk.refund({ customer: 'ada', amount: 5 });
  const rule = { id: 'typo', tool: 'refund', when: 'amout > 1', decision: 'BLOCK' };
  expect((await t.setPolicy({ rules: [rule] })).warnings).toEqual([
    expect.stringMatching(/"amout".*customer, amount/),
  ]);
  expect((await t.admin.get('/v1/policy/tools')).items).toMatchObject([
    { name: 'refund', fields: [{ numeric: false }, { numeric: true }] },
  ]);
  expect((await t.admin.post('/v1/policy/matches', { rule: { ...rule, when: 'amount > 1' } })).matched).toBe(
    1,
  );
});

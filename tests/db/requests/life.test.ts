import { describe, expect, test } from 'vitest';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { requestSchema } from '@/lib/wire/request';
import { bash, newTenant, ownerQuery, RISKY, runDueWork } from '../../support/app';

const HOLD_TOUCH = { rules: [{ id: 'hold-touch', command: 'touch *', decision: 'HUMAN_APPROVAL' }] };
const BLOCK_TOUCH = { rules: [{ id: 'no-touch', command: 'touch *', decision: 'BLOCK' }] };

const redeem = (tenant, request, proposal, headers) =>
  tenant.agent.send('POST', `/v1/requests/${request.id}/redeem`, { proposal }, headers);
const decide = (tenant, request, body) =>
  tenant.operator.send('POST', `/v1/requests/${request.id}/decision`, { digest: request.digest, ...body });
const endTime = (request) =>
  ownerQuery(`update requests set expires_at = now() - interval '1 second' where id = $1`, [request.id]);
const statusCounts = (replies) => replies.map(({ status }) => status).sort();

describe('a request', () => {
  test('that is harmless is allowed at once, with a receipt, and needs no redeeming', async () => {
    const tenant = await newTenant();
    const request = requestSchema.parse(await tenant.submit(bash('git status')));
    expect(request).toMatchObject({
      status: 'allowed',
      decision: 'ALLOW',
      receipt: { tenant_id: tenant.id },
    });
    expect(await tenant.agent.get(`/v1/requests/${request.id}`)).toEqual(request);
    expect((await redeem(tenant, request, bash('git status'))).status).toBe(409);
  });

  test('that is risky waits, is approved, redeemed and reported, and the ledger tells it all', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    expect(held).toMatchObject({ status: 'held', decision: 'HUMAN_APPROVAL' });
    const waiting = tenant.agent.get(`/v1/requests/${held.id}?wait=50`);
    await tenant.approve(held, { reason: 'Agreed with the team' });
    const approved = await waiting;
    expect(approved).toMatchObject({ status: 'approved', reason: 'Agreed with the team' });
    expect(Date.parse(approved.expires_at) - Date.parse(approved.received_at)).toBe(15 * 60_000);
    expect((await redeem(tenant, held, bash(RISKY))).body.status).toBe('redeemed');
    await tenant.agent.post(`/v1/requests/${held.id}/outcome`, { ok: true, exit_code: 0 });

    const { items } = await tenant.admin.get(`/v1/requests/${held.id}/events`);
    expect(items.map(({ event }) => event.replace('request.', ''))).toEqual([
      'submitted',
      'approved',
      'received',
      'redeemed',
      'outcome',
    ]);
    expect(items[1]).toMatchObject({
      actor_id: `key:${tenant.operator.id}`,
      payload: { shown_digest: held.digest },
    });
    const lines = (await tenant.admin.get('/v1/ledger/export')).split('\n');
    expect(await verifyLedger(lines, { receipts: [held.receipt, approved.receipt] })).toMatchObject({
      ok: true,
    });
  });

  test('stays held when a wait ends first', async () => {
    const tenant = await newTenant();
    const { id } = await tenant.submit(bash(RISKY));
    expect((await tenant.agent.get(`/v1/requests/${id}?wait=0.05`)).status).toBe('held');
  });

  test('can be withdrawn, and then not decided', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    expect((await tenant.agent.post(`/v1/requests/${held.id}/withdraw`)).status).toBe('withdrawn');
    expect((await decide(tenant, held, { verdict: 'approve' })).body.code).toBe('not_held');
  });

  test('takes no outcome before it has gone ahead', async () => {
    const tenant = await newTenant();
    const { id } = await tenant.submit(bash(RISKY));
    expect((await tenant.agent.send('POST', `/v1/requests/${id}/outcome`, { ok: true })).status).toBe(409);
  });

  test('in shadow mode is allowed with its real decision, unless it asks', async () => {
    const shadowed = await (await newTenant()).key(['request'], { name: 'shadowed', mode: 'shadow' });
    expect(await shadowed.post('/v1/requests', bash(RISKY))).toMatchObject({
      status: 'allowed',
      decision: 'HUMAN_APPROVAL',
      enforced: false,
    });
    expect((await shadowed.post('/v1/requests', bash('ls', { ask: true }))).status).toBe('held');
  });
});

describe('an approval is for this exact action, once', () => {
  test('of 20 simultaneous decisions one wins, and of 20 simultaneous redemptions one wins', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    const twenty = (act) => Promise.all(Array.from({ length: 20 }, act));
    const oneWinner = [200, ...Array(19).fill(409)];
    expect(statusCounts(await twenty(() => decide(tenant, held, { verdict: 'approve' })))).toEqual(oneWinner);
    expect(statusCounts(await twenty(() => redeem(tenant, held, bash(RISKY))))).toEqual(oneWinner);
  });

  test('a changed proposal cannot be redeemed, and spends nothing', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    await tenant.approve(held);
    for (const changed of [bash(`${RISKY} `), bash(RISKY, { cwd: '/srv' }), bash(RISKY, { tool: 'shell' })]) {
      expect((await redeem(tenant, held, changed)).body.code).toBe('digest_mismatch');
    }
    const reworded = bash(RISKY, { goal: 'other', input: { command: RISKY, description: 'other' } });
    expect((await redeem(tenant, held, reworded)).status).toBe(200);
  });

  test('a redemption repeats only under its own Idempotency-Key', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    await tenant.approve(held);
    const statuses = [];
    for (const key of ['a', 'a', 'b'])
      statuses.push((await redeem(tenant, held, bash(RISKY), { 'idempotency-key': key })).status);
    expect(statuses).toEqual([200, 200, 409]);
  });

  test('another agent cannot redeem it, and a decision needs the digest that was shown', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    expect((await decide(tenant, held, { verdict: 'approve', digest: 'v1:other' })).body.code).toBe(
      'digest_mismatch',
    );
    await tenant.approve(held);
    const other = await tenant.key(['request', 'read'], { name: 'other' });
    expect((await redeem({ agent: other }, held, bash(RISKY))).status).toBe(403);
  });

  test('a policy that now blocks it stops both the approval and the redemption', async () => {
    const tenant = await newTenant();
    await tenant.setPolicy(HOLD_TOUCH);
    const [first, second] = [await tenant.submit(bash('touch a')), await tenant.submit(bash('touch b'))];
    await tenant.approve(second);
    await tenant.setPolicy(BLOCK_TOUCH);
    expect((await tenant.approve(first)).status).toBe('blocked');
    expect((await redeem(tenant, second, bash('touch b'))).body.code).toBe('blocked');
    expect((await tenant.agent.get(`/v1/requests/${second.id}`)).status).toBe('blocked');
  });
});

describe('a retry', () => {
  test('joins its held request, also when twenty arrive together, but not across sessions', async () => {
    const tenant = await newTenant();
    const replies = await Promise.all(
      Array.from({ length: 20 }, () => tenant.submit(bash(RISKY, { session_id: 's' }))),
    );
    expect(new Set(replies.map(({ id }) => id)).size).toBe(1);
    expect((await tenant.submit(bash(RISKY, { session_id: 't' }))).id).not.toBe(replies[0].id);
  });

  test('gets the same denial until an operator lifts it', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    await tenant.deny(held, { reason: 'Wrong branch' });
    expect(await tenant.submit(bash(RISKY))).toMatchObject({
      id: held.id,
      status: 'denied',
      reason: 'Wrong branch',
    });
    await tenant.operator.post(`/v1/requests/${held.id}/lift`);
    expect(await tenant.submit(bash(RISKY))).toMatchObject({
      id: expect.not.stringContaining(held.id),
      status: 'held',
    });
  });

  test('with the same Idempotency-Key is one request, and the key cannot name another action', async () => {
    const tenant = await newTenant();
    const key = { 'idempotency-key': 'call-1' };
    const replies = await Promise.all(Array.from({ length: 5 }, () => tenant.submit(bash('ls'), key)));
    expect(new Set([...replies, await tenant.submit(bash('ls'), key)].map(({ id }) => id)).size).toBe(1);
    expect((await tenant.agent.send('POST', '/v1/requests', bash('pwd'), key)).body.code).toBe(
      'idempotency_key_reused',
    );
  });
});

describe('an edit', () => {
  const SAFER = 'git push --force-with-lease origin topic';

  test('keeps the id, replaces the digest, and is the only thing that can be redeemed', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    const edited = await tenant.approve(held, { edit: bash(SAFER) });
    expect(edited).toMatchObject({
      id: held.id,
      status: 'approved',
      edited: true,
      proposal: bash(SAFER),
      original_proposal: bash(RISKY),
    });
    expect(edited.digest).not.toBe(held.digest);
    expect((await tenant.submit(bash(RISKY))).id).toBe(held.id);
    expect((await redeem(tenant, held, bash(RISKY))).status).toBe(409);
    expect((await redeem(tenant, held, bash(SAFER))).status).toBe(200);
  });

  test('that is blocked changes nothing', async () => {
    const tenant = await newTenant();
    await tenant.setPolicy(BLOCK_TOUCH);
    const held = await tenant.submit(bash(RISKY));
    expect((await decide(tenant, held, { verdict: 'approve', edit: bash('touch a') })).body).toMatchObject({
      status: 409,
      code: 'edit_blocked',
    });
    expect(await tenant.admin.get(`/v1/requests/${held.id}`)).toEqual(held);
  });

  test('that empties the command is refused', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    const { body } = await decide(tenant, held, { verdict: 'approve', edit: bash(' ') });
    expect(body).toMatchObject({ status: 400, code: 'edit_is_empty' });
  });

  test('that would run a mask in place of a secret is refused', async () => {
    const tenant = await newTenant();
    const withSecret = `API_TOKEN=${'s3cr3t'.repeat(4)} ${RISKY}`;
    const held = await tenant.submit(bash(withSecret));
    for (const command of [`${held.proposal.input.command} -v`, `${withSecret} -v`]) {
      expect((await decide(tenant, held, { verdict: 'approve', edit: bash(command) })).body).toMatchObject({
        status: 400,
        code: 'edit_has_secret',
      });
    }
  });
});

describe('expiry', () => {
  test('ends a hold without denying it, and the agent may ask again', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    const waiting = tenant.agent.get(`/v1/requests/${held.id}?wait=50`);
    await endTime(held);
    await runDueWork();
    expect(await waiting).toMatchObject({
      status: 'expired',
      reason: expect.stringContaining('nobody answered'),
    });
    expect((await tenant.submit(bash(RISKY))).status).toBe('held');
  });

  test('is seen under the lock, before any sweep', async () => {
    const tenant = await newTenant();
    const [held, approved] = [
      await tenant.submit(bash(RISKY)),
      await tenant.submit(bash(RISKY, { session_id: 'b' })),
    ];
    await tenant.approve(approved);
    await Promise.all([endTime(held), endTime(approved)]);
    expect((await decide(tenant, held, { verdict: 'approve' })).body.request_status).toBe('expired');
    expect((await redeem(tenant, approved, bash(RISKY))).body.request_status).toBe('expired');
  });

  test('can be put off', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(bash(RISKY));
    const extended = await tenant.operator.post(`/v1/requests/${held.id}/extend`, { seconds: 60 });
    expect(Date.parse(extended.expires_at) - Date.parse(held.expires_at)).toBe(60_000);
  });
});

test('a pause holds everything, and resuming lets the harmless go', async () => {
  const tenant = await newTenant();
  await tenant.operator.put('/v1/pause', { paused: true });
  const [harmless, risky] = [await tenant.submit(bash('ls')), await tenant.submit(bash(RISKY))];
  expect(harmless.status).toBe('held');
  await tenant.operator.put('/v1/pause', { paused: false });
  expect((await tenant.agent.get(`/v1/requests/${harmless.id}`)).status).toBe('allowed');
  expect((await tenant.agent.get(`/v1/requests/${risky.id}`)).status).toBe('held');
});

describe('a daily total', () => {
  const refund = (amount, rest) => bash('', { tool: 'lookup_credit', input: { amount }, ...rest });
  const LIMIT = {
    rules: [
      {
        id: 'limit',
        tool: 'lookup_credit',
        daily_total: { field: 'amount', over: 100 },
        decision: 'HUMAN_APPROVAL',
      },
    ],
  };

  test('holds for calls that arrive together', async () => {
    const tenant = await newTenant();
    await tenant.setPolicy(LIMIT);
    const replies = await Promise.all(
      Array.from({ length: 12 }, (_, n) => tenant.submit(refund(30, { session_id: `s${n}` }))),
    );
    expect(replies.filter(({ status }) => status === 'allowed')).toHaveLength(3);
  });

  test('counts an action that was held before the rule came, and redeemed after', async () => {
    const tenant = await newTenant();
    const held = await tenant.submit(refund(90, { ask: true }));
    await tenant.approve(held);
    await tenant.setPolicy(LIMIT);
    await redeem(tenant, held, refund(90));
    expect((await tenant.submit(refund(20))).status).toBe('held');
  });
});

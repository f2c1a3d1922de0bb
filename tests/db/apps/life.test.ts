import { describe, expect, test } from 'vitest';
import { createAppCaller } from '@/lib/client/apps';
import { newTenant, ownerQuery, runDueWork, tablesContaining } from '../../support/app';
import { EVIDENCE, PAYOUT, steppedClaims } from '../../support/apps';

const start = async (options) => steppedClaims(await newTenant(), options);
const steps = ({ trace, requestId }) =>
  trace.events.filter((e) => e.requestId === requestId).map((e) => e.status);
const payoutIn = (screen) =>
  screen.tree.children.find(({ semantic }) => semantic?.agentAction?.id === PAYOUT.actionId);
const sealedInputs = async ({ id }) =>
  (await ownerQuery('select 1 from app_actions where tenant_id = $1 and sealed_input is not null', [id]))
    .length;

describe('nothing runs for', () => {
  test('a stale frame, a disabled or absent action, bad input or a false precondition', async () => {
    const app = await start();
    const newer = await app.publish();
    for (const [request, status, reason] of [
      [{ ...EVIDENCE, frameId: app.frame.id }, 'stale_frame', /stale/],
      [{ actionId: 'delete-claim' }, 'not_found', /delete-claim/],
      [{ ...PAYOUT, input: { amount: 'all' } }, 'denied', /input\.amount must be number/],
      [{ actionId: PAYOUT.actionId }, 'denied', /input\.amount is required/],
      [{ ...PAYOUT, input: { amount: 9000 } }, 'denied', /input\.amount is 9000, claim\.amount is 4200/],
    ]) {
      const result = await app.ask(request);
      expect(result).toMatchObject({ status, frameId: newer.id, reason: expect.stringMatching(reason) });
      expect(steps(result)).toEqual(['requested', 'denied']);
    }
    app.desk.perform(PAYOUT.actionId, PAYOUT.input);
    await app.publish();
    expect((await app.ask(EVIDENCE)).status).toBe('disabled');
    const elsewhere = (await app.adjuster.post('/actions/request?app=other', EVIDENCE)).result;
    expect([elsewhere.status, ...steps(elsewhere)]).toEqual(['no_frame', 'requested', 'denied']);
    expect(await app.claim()).toBeNull();
    expect(await sealedInputs(app)).toBe(0);
  });

  test('`approved: true` from the agent, or its own word on the outcome', async () => {
    const app = await start();
    const held = await app.ask({ ...PAYOUT, approved: true, approvalActor: 'manager' });
    expect([held.status, ...steps(held)]).toEqual(['awaiting_approval', 'requested']);
    expect(
      (await app.adjuster.send('POST', '/actions/approve', { approvalId: held.approvalId })).status,
    ).toBe(403);
    expect((await app.publisher.send('POST', '/actions/report', { id: held.requestId })).status).toBe(409);
    expect(await app.claim()).toBeNull();

    const allowed = await app.ask(EVIDENCE);
    await app.adjuster.send('POST', `/v1/requests/${allowed.requestId}/outcome`, { ok: true });
    expect((await app.resultOf(allowed)).status).toBe('executing');
  });

  const changes = [
    ['vanished', 'not_found', (screen) => delete payoutIn(screen).semantic.agentAction],
    [
      'was disabled',
      'disabled',
      (screen) => Object.assign(payoutIn(screen).semantic, { ariaDisabled: true }),
    ],
    ['changed', 'stale_frame', (screen) => payoutIn(screen).semantic.agentAction.preconditions.pop()],
    ['is on another page', 'stale_frame', (screen) => Object.assign(screen, { route: '/claims/CLM-1043' })],
    ['lost its precondition', 'denied', (screen) => Object.assign(screen.state.claim, { amount: 10 })],
  ];
  const changed = (app, change) => {
    const screen = structuredClone(app.desk.screen());
    change(screen);
    return app.publish(screen);
  };

  test.each(changes)('an action that %s before approval, or before the claim', async (_, status, change) => {
    const app = await start();
    const held = await app.ask(PAYOUT);
    const approved = await app.grant(await app.ask({ ...PAYOUT, input: { amount: 4000 } }));
    await changed(app, change);
    const result = await app.grant(held);
    expect([result.status, ...steps(result)]).toEqual([status, 'requested', 'denied']);
    expect(await app.claim()).toBeNull();
    expect((await app.resultOf(approved)).status).toBe(status);
    await app.publish();
    expect(await app.claim()).toBeNull();
  });

  test('a denial, which a retry gets too, or an approval used twice', async () => {
    const app = await start();
    const held = await app.ask(PAYOUT);
    expect(await app.grant(held, { approved: false, reason: 'Too much.' })).toMatchObject({
      status: 'denied',
      reason: 'Too much.',
    });
    expect(await app.ask(PAYOUT)).toMatchObject({ status: 'denied', requestId: held.requestId });
    expect(await app.grant(held)).toMatchObject({ status: 'approval_not_found', actionId: '' });
    expect(await app.claim()).toBeNull();
  });

  test('a hold that expired, or an allowed action that the app did not claim in time', async () => {
    const app = await start();
    const [held, allowed] = [await app.ask(PAYOUT), await app.ask(EVIDENCE)];
    await ownerQuery(`update requests set expires_at = now() - interval '1 second' where id = $1`, [
      held.requestId,
    ]);
    expect((await app.grant(held)).status).toBe('approval_not_found');
    await runDueWork(new Date(Date.now() + 16 * 60_000));
    expect(await app.resultOf(allowed)).toMatchObject({
      status: 'denied',
      reason: expect.stringMatching(/did not claim/),
    });
    expect(await app.claim()).toBeNull();
    expect(await sealedInputs(app)).toBe(0);
  });

  test('an action that policy has since come to block or hold', async () => {
    const app = await start();
    const [held, allowed] = [await app.ask(PAYOUT), await app.ask(EVIDENCE)];
    await app.setPolicy({ apps: { denied_risks: ['external'], require_approval_for_risks: ['write'] } });
    expect((await app.grant(held)).status).toBe('denied');
    expect(await app.claim()).toBeNull();
    expect((await app.resultOf(allowed)).status).toBe('denied');
  });
});

describe('an action', () => {
  test('outlives a newer frame in which it is unchanged, and a retry asks only once', async () => {
    const app = await start();
    const held = await app.ask({ ...PAYOUT, frameId: app.frame.id });
    app.desk.perform(EVIDENCE.actionId, { document: 'Photos' });
    const newer = await app.publish();
    expect((await app.ask({ ...PAYOUT, frameId: newer.id })).approvalId).toBe(held.approvalId);
    expect((await app.ask({ ...PAYOUT, frameId: app.frame.id })).status).toBe('stale_frame');
    expect((await app.grant(held)).status).toBe('executing');
    const done = await app.work();
    expect([done.status, ...steps(done)]).toEqual(['completed', 'requested', 'approved', 'completed']);
    expect(done.postconditions.map(({ result }) => result)).toEqual(['passed', 'passed']);
    expect(await app.operator.get(`/v1/requests/${held.requestId}/execution`)).toMatchObject({
      owner: 'Claims finance',
      frame_before: { id: newer.id, state: { claim: { paid: 0 } } },
      frame_after: { state: { claim: { paid: 4200 } } },
      preconditions: [{ result: 'passed' }, { result: 'passed' }, { result: 'unchecked' }],
    });
    expect(await app.claim()).toBeNull();
  });

  test('is handed to one of many pollers, in the order of allowing, and once for one Idempotency-Key', async () => {
    const app = await start();
    const polling = app.claim(50);
    const first = await app.ask(EVIDENCE, { 'idempotency-key': 'k' });
    expect(await polling).toMatchObject({ id: first.requestId, approved: false });
    expect((await app.ask(EVIDENCE, { 'idempotency-key': 'k' })).requestId).toBe(first.requestId);

    const held = await app.ask(PAYOUT);
    const second = await app.ask(EVIDENCE);
    await app.grant(held);
    expect((await app.claim()).id).toBe(second.requestId);
    const claims = await Promise.all(Array.from({ length: 12 }, () => app.claim()));
    expect(claims.filter(Boolean).map(({ id }) => id)).toEqual([held.requestId]);
  });

  test('that is claimed and never reported is unknown, and a late report still counts, once', async () => {
    const app = await start();
    const asked = await app.ask(EVIDENCE);
    const { id } = await app.claim();
    expect((await app.resultOf(asked)).status).toBe('executing');
    await ownerQuery(`update app_actions set report_by = now() - interval '1 second' where request_id = $1`, [
      id,
    ]);
    await runDueWork(new Date(Date.now() + 16 * 60_000));
    expect((await app.resultOf(asked)).status).toBe('unknown');
    expect(await app.claim()).toBeNull();

    expect(await app.report({ id, error: 'Disk full' })).toMatchObject({
      status: 'failed',
      reason: 'Disk full',
    });
    expect(steps(await app.report({ id, error: 'Disk full' }))).toEqual(['requested', 'approved', 'failed']);
    expect((await app.publisher.send('POST', '/actions/report', { id })).status).toBe(409);
  });

  test('has its postconditions checked on the first frame after it, and the result is in the ledger', async () => {
    const app = await start();
    const asked = await app.grant(await app.ask(PAYOUT));
    const { id } = await app.claim();
    expect((await app.publisher.send('POST', '/actions/report', { id, frameId: app.frame.id })).status).toBe(
      400,
    );
    const done = await app.report({ id, output: {} });
    expect(done).toMatchObject({ status: 'completed', reason: 'output.payoutId is required' });
    expect(done.postconditions[0].result).toBe('unchecked');
    await app.publish();
    app.desk.perform(PAYOUT.actionId, PAYOUT.input);
    await app.publish();
    expect((await app.resultOf(asked)).reason).toBe(
      'The postcondition claim.status === "approved" does not hold.',
    );
    const { items } = await app.operator.get(`/v1/requests/${id}/events`);
    expect(items.at(-1)).toMatchObject({
      event: 'request.postconditions',
      payload: { frame_id: 'default:frame:2' },
    });
  });

  test("runs unattended under a tenant's exception, which the trace names", async () => {
    const app = await start();
    const exceptions = [
      { id: 'audited', action_ids: [PAYOUT.actionId], users: ['adjuster'], reason: 'Audited weekly.' },
    ];
    await app.setPolicy({ apps: { exceptions } });
    const { status, trace } = await app.ask(PAYOUT);
    expect(status).toBe('executing');
    expect(trace.events[1]).toMatchObject({
      actor: 'policy',
      message: expect.stringMatching(/audited.*Audited weekly/),
    });
    expect((await app.agent.post('/actions/request', PAYOUT)).result.status).toBe('awaiting_approval');
  });

  test("runs with a person's edit, which is checked like the original", async () => {
    const app = await start();
    const held = await app.submit({ kind: 'app_action', action_id: PAYOUT.actionId, input: PAYOUT.input });
    const editTo = (amount) => ({ edit: { ...held.proposal, input: { amount } } });
    await expect(app.approve(held, editTo(9000))).rejects.toThrow(/409.*precondition/);
    await app.approve(held, editTo(1000));
    expect((await app.work()).postconditions[1].result).toBe('passed');
    expect(app.desk.payouts).toMatchObject([{ amount: 1000 }]);
  });
});

describe('what is kept', () => {
  test('is replayed in smaller pages where frames are large', async () => {
    const app = await start();
    await app.publish({ actions: [], state: { rows: '- '.repeat(1_500_000) } });
    for (let count = 0; count < 3; count++) await app.ask({ actionId: 'absent' });
    const { actions, earlier } = (await app.adjuster.get('/replay')).replay;
    expect([actions.length, earlier]).toEqual([2, 2]);
  });

  test('holds no secret, yet the app gets the input whole', async () => {
    const app = await start();
    const [token, iban] = [`ghp_${'Zq7x'.repeat(9)}`, 'DE89370400440532013000'];
    const inputSchema = { properties: { key: { pattern: '^ghp_' }, iban: { pattern: '^DE' } } };
    const actions = [{ id: 'link', kind: 'mutate', title: 'Link', risk: 'external', inputSchema }];
    await app.publish({ route: '/\0', actions, state: { token, iban, nul: '\0' }, redactFields: ['iban'] });
    const input = { key: token, iban, nul: '\0' };
    const asked = await app.grant(await app.ask({ actionId: 'link', input }));
    const leaks = async () => [...(await tablesContaining(token)), ...(await tablesContaining(iban))];
    expect(await leaks()).toEqual([]);
    expect((await app.claim()).input).toEqual(input);
    expect(await sealedInputs(app)).toBe(0);
    await app.report({ id: asked.requestId, output: { echo: token, iban } });
    await app.grant(await app.ask({ actionId: 'link' }));
    expect((await app.report({ id: (await app.claim()).id, error: `Bad ${token}` })).reason).toMatch(
      /REDACTED/,
    );
    expect(await leaks()).toEqual([]);
  });

  test('goes when its request is erased, frames included', async () => {
    const app = await start();
    const asked = await app.ask({ ...EVIDENCE, input: { document: 'Zebracrossing report' } });
    await app.work();
    const queued = await app.ask({ ...EVIDENCE, input: { document: 'Zebracrossing photos' } });
    await app.publish({ actions: [] });
    for (const { requestId } of [asked, queued]) await app.admin.post(`/v1/requests/${requestId}/erase`);
    expect(await tablesContaining('Zebracrossing')).toEqual([]);
    expect(await app.claim()).toBeNull();
    expect((await app.adjuster.get('/replay')).replay.actions).toMatchObject([
      { status: 'completed' },
      { status: 'denied' },
    ]);
  });

  test('is the latest hundred frames and every one that an action used; a long replay comes in pages', async () => {
    const app = await start();
    const many = (count, call) => Promise.all(Array.from({ length: count }, call));
    await many(103, () => app.submit({ kind: 'app_action', action_id: 'absent' }));
    await many(105, () => app.publish({ actions: [] }));
    const { events } = (await app.adjuster.get('/trace')).trace;
    expect([events.length, events.at(-1).id]).toEqual([100, 'default:206']);
    expect((await app.adjuster.get('/replay')).replay.earlier).toBe(4);

    const { replay } = await createAppCaller({ url: app.url, token: app.adjuster.token }).replay();
    const numbered = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index + 1}`);
    expect(replay.actions.map(({ id }) => id)).toEqual(numbered('default:replay:', 103));
    expect(replay.trace.events.map(({ id }) => id)).toEqual(numbered('default:', 206));
    expect([replay.frames.length, replay.frames[0].id, replay.earlier]).toEqual([
      101,
      app.frame.id,
      undefined,
    ]);
    expect(await ownerQuery('select 1 from app_frames where tenant_id = $1', [app.id])).toHaveLength(101);
  });
});

test('a held action says when its frame has moved on, and how its preconditions stand now', async () => {
  const app = await start();
  const { requestId } = await app.ask(PAYOUT);
  const movedOn = async () => (await app.operator.get(`/v1/requests/${requestId}/execution`)).moved_on;
  await app.publish();
  expect(await movedOn()).toBeUndefined();
  const screen = structuredClone(app.desk.screen());
  screen.state.claim.amount = 100;
  const { id } = await app.publish(screen);
  expect(await movedOn()).toMatchObject({
    frame: { id },
    preconditions: expect.arrayContaining([expect.objectContaining({ result: 'failed' })]),
  });
});

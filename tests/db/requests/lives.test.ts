import fc from 'fast-check';
import { expect, test } from 'vitest';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { bash, newTenant, ownerQuery, runDueWork } from '../../support/app';

// A plain model of a request's life, driven beside the real gateway. Every reply must be the model's.

const POLICY = {
  rules: [
    { id: 'hold', command: 'touch *', decision: 'HUMAN_APPROVAL' },
    { id: 'block', command: 'mkfifo *', decision: 'BLOCK' },
  ],
};
const statusFor = (command) => ({ touch: 'held', mkfifo: 'blocked', ls: 'allowed' })[command.split(' ')[0]];

const command = fc.constantFrom('touch a', 'touch a', 'touch b', 'touch c', 'ls .', 'mkfifo p');
const which = fc.nat(2);
const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ verb: fc.constant('submit'), command }) },
  {
    weight: 5,
    arbitrary: fc.record({ verb: fc.constantFrom('approve', 'approve', 'redeem', 'redeem', 'deny'), which }),
  },
  { weight: 2, arbitrary: fc.record({ verb: fc.constantFrom('edit', 'redeemOther'), which, command }) },
  {
    weight: 2,
    arbitrary: fc.record({
      verb: fc.constantFrom('expire', 'withdraw', 'lift', 'approveStale', 'approveAsAgent'),
      which,
    }),
  },
);

const isOpen = ({ status }) => status === 'held' || status === 'approved';
const answersRetry = (request) => isOpen(request) || (request.status === 'denied' && !request.isOver);

function verbsOf(tenant, model) {
  const post = (caller, { id }, verb, body) => caller.send('POST', `/v1/requests/${id}/${verb}`, body);
  const decide = (request, body, caller = tenant.operator) =>
    post(caller, request, 'decision', { verdict: 'approve', digest: request.digest, ...body });
  /** The call succeeds exactly when the model allows it, and then the model moves on. */
  async function expectCall(call, isAllowed, request, change) {
    const reply = await call;
    expect(reply.status).toBe(isAllowed ? 200 : 409);
    if (isAllowed) Object.assign(request, change, { digest: reply.body.digest });
  }
  const redeem = (request, text) =>
    expectCall(
      post(tenant.agent, request, 'redeem', { proposal: bash(text) }),
      request.status === 'approved' && request.command === text,
      request,
      { status: 'redeemed' },
    );

  return {
    async submit(_request, text) {
      const reply = await tenant.submit(bash(text));
      const joinable = model.filter(
        (earlier) => answersRetry(earlier) && [earlier.command, earlier.original].includes(text),
      );
      if (joinable.length > 0) return expect(joinable.map(({ id }) => id)).toContain(reply.id);
      expect(model.map(({ id }) => id)).not.toContain(reply.id);
      model.push({
        id: reply.id,
        digest: reply.digest,
        command: text,
        original: text,
        status: statusFor(text),
      });
    },
    approve: (request) =>
      expectCall(decide(request), request.status === 'held', request, { status: 'approved' }),
    deny: (request) =>
      expectCall(decide(request, { verdict: 'deny' }), request.status === 'held', request, {
        status: 'denied',
      }),
    edit: (request, text) =>
      expectCall(
        decide(request, { edit: bash(text) }),
        request.status === 'held' && statusFor(text) !== 'blocked',
        request,
        { status: 'approved', command: text },
      ),
    approveStale: (request) => expectCall(decide(request, { digest: 'v1:stale' }), false),
    approveAsAgent: async (request) => expect((await decide(request, {}, tenant.agent)).status).toBe(403),
    redeem: (request) => redeem(request, request.command),
    redeemOther: redeem,
    withdraw: (request) =>
      expectCall(
        post(tenant.agent, request, 'withdraw'),
        isOpen(request) || request.status === 'withdrawn',
        request,
        { status: 'withdrawn' },
      ),
    lift: (request) =>
      expectCall(post(tenant.operator, request, 'lift'), request.status === 'denied', request, {
        isOver: true,
      }),
    async expire(request) {
      await ownerQuery(`update requests set expires_at = now() - interval '1 second' where id = $1`, [
        request.id,
      ]);
      Object.assign(request, isOpen(request) ? { status: 'expired' } : { isOver: true });
    },
  };
}

test('random lives of requests keep every promise', { timeout: 180_000 }, async () => {
  const reached = new Set();
  const property = fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 40 }), async (steps) => {
    const tenant = await newTenant();
    await tenant.setPolicy(POLICY);
    const model = [];
    const verbs = verbsOf(tenant, model);
    for (const { verb, which = 0, command } of steps) {
      if (verb === 'submit' || model.length > 0)
        await verbs[verb](model.at(-1 - (which % model.length)), command);
    }

    await runDueWork();
    const { items } = await tenant.admin.get('/v1/requests');
    expect(items.reverse().map(({ id, status, proposal }) => [id, status, proposal.input.command])).toEqual(
      model.map(({ id, status, command }) => [id, status, command]),
    );
    const lines = (await tenant.admin.get('/v1/ledger/export')).trimEnd().split('\n');
    expect((await verifyLedger(lines, { receipts: items.map(({ receipt }) => receipt) })).ok).toBe(true);
    const entries = lines.map((line) => JSON.parse(line));
    for (const { id, status } of model) {
      expect(entries.findLast((entry) => entry.request_id === id).payload.status).toBe(status);
      reached.add(status);
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 15 });
  expect([...reached].sort()).toEqual([
    'allowed',
    'approved',
    'blocked',
    'denied',
    'expired',
    'held',
    'redeemed',
    'withdrawn',
  ]);
});

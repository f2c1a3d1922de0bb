import { describe, expect, it } from 'vitest';
import { bash, newTenant, RISKY } from '../../support/app';

const WITHOUT_FORCE_PUSH = { overrides: { 'git.force-push': 'off' } };
const backtest = (tenant, document, rest = {}) =>
  tenant.admin.post('/v1/policy/backtest', { document, ...rest });

describe('the back-test', () => {
  it('finds no change in the live policy, even where it has changed since', async () => {
    const tenant = await newTenant();
    const write = { kind: 'tool_call', tool: 'Write', input: { file_path: 'a.js', content: 'eval(x)' } };
    for (const command of ['ls', 'touch a', RISKY, 'rm -rf /', `echo ${'a'.repeat(50_000)}`])
      await tenant.submit(bash(command));
    const document = {
      rules: [
        { id: 'touch', command: 'touch *', decision: 'VERIFY' },
        { id: 'eval', when: 'content contains eval(', decision: 'BLOCK' },
        { id: 'lists', command: 'ls', daily_total: { over: 1 }, decision: 'HUMAN_APPROVAL' },
      ],
    };
    await tenant.setPolicy(document);
    for (const proposal of [bash('touch b'), bash('ls'), bash('ls'), write]) await tenant.submit(proposal);
    await tenant.submit({ kind: 'answer', prompt: 'Hello', raw_output: 'Hello to you.' });
    expect(await backtest(tenant, document)).toMatchObject({
      judged: 10,
      changed: 0,
      skipped: 0,
      changes: [],
    });
  });

  it('lists the force push that a person denied first, then the interruptions saved', async () => {
    const tenant = await newTenant();
    const denied = await tenant.deny(await tenant.submit(bash(RISKY)));
    const approved = await tenant.approve(await tenant.submit(bash('git push --force origin scratch')));
    const touched = await tenant.submit(bash('touch a'));
    await tenant.submit(bash('git reset --hard'));

    const result = await backtest(tenant, {
      ...WITHOUT_FORCE_PUSH,
      rules: [{ id: 't', command: 'touch *', decision: 'BLOCK' }],
    });
    expect(result).toMatchObject({
      judged: 4,
      changed: 3,
      counts: { risky_allowed: 1, interruption_saved: 1, newly_stopped: 1 },
    });
    expect(result.changes).toMatchObject([
      {
        type: 'risky_allowed',
        request_id: denied.id,
        text: RISKY,
        before: { decision: 'HUMAN_APPROVAL' },
        after: { decision: 'ALLOW' },
      },
      { type: 'interruption_saved', request_id: approved.id },
      { type: 'newly_stopped', request_id: touched.id },
    ]);
    expect((await tenant.admin.get('/v1/policy')).version).toBe(1);
  });

  it('adds up a new daily limit over the past', async () => {
    const tenant = await newTenant();
    const ids = [];
    for (const amount of [60, 40, 1])
      ids.push((await tenant.submit({ kind: 'tool_call', tool: 'get_quote', input: { amount } })).id);
    const rule = {
      id: 'cap',
      tool: 'get_quote',
      daily_total: { field: 'amount', over: 100 },
      decision: 'HUMAN_APPROVAL',
    };
    expect((await backtest(tenant, { rules: [rule] })).changes.map((change) => change.request_id)).toEqual([
      ids[2],
    ]);

    const since = (await tenant.admin.get(`/v1/requests/${ids[2]}`)).created_at;
    const weekly = { ...rule, daily_total: undefined, total: { field: 'amount', within: '7d', over: 100 } };
    expect(
      await tenant.admin.post('/v1/policy/backtest', { document: { rules: [weekly] }, since }),
    ).toMatchObject({
      judged: 1,
      changed: 1,
    });
  });

  it('covers every page, skips what was erased, keeps to its tenant and streams progress', async () => {
    const [tenant, other] = await Promise.all([newTenant(), newTenant()]);
    const [first] = await Promise.all(
      Array.from({ length: 230 }, (_, n) => tenant.submit(bash(`touch ${n}`))),
    );
    await tenant.admin.post(`/v1/requests/${first.id}/erase`, {});
    const document = { rules: [{ id: 't', command: 'touch *', decision: 'BLOCK' }] };

    const reply = await tenant.admin.send(
      'POST',
      '/v1/policy/backtest',
      { document },
      { accept: 'application/x-ndjson' },
    );
    const events = reply.text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events[0].progress.fraction).toBeLessThan(1);
    expect(events.at(-1).result).toMatchObject({
      judged: 229,
      changed: 229,
      skipped: 1,
      changes: { length: 100 },
    });
    expect(await backtest(other, document)).toMatchObject({ judged: 0 });
    expect(await backtest(tenant, document, { since: '2999-01-01T00:00:00Z' })).toMatchObject({ judged: 0 });
  });

  it('refuses a bad document, and anyone but an admin', async () => {
    const tenant = await newTenant();
    const send = (who, document) =>
      who.send('POST', '/v1/policy/backtest', { document }, { accept: 'application/x-ndjson' });
    expect(await send(tenant.admin, { rulez: [] })).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining('"rulez"') },
    });
    expect((await send(tenant.operator, {})).status).toBe(403);
  });
});

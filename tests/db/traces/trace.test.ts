import { describe, expect, it } from 'vitest';
import { requestTraceSchema } from '@/lib/wire/traces';
import { bash, newTenant, ownerQuery, RISKY } from '../../support/app';
import { PAYOUT, steppedClaims } from '../../support/apps';

const traceOf = async (t, { id }) =>
  requestTraceSchema.parse(await t.operator.get(`/v1/requests/${id}/trace`));
const stepIn = ({ steps }, id) => steps.find((step) => step.id === id);

async function editedAndRun(t) {
  const held = await t.submit(bash(RISKY));
  const edit = bash('git push origin topic');
  await t.approve(held, { edit, reason: 'Use the branch' });
  await t.agent.post(`/v1/requests/${held.id}/redeem`, { proposal: edit });
  await t.agent.post(`/v1/requests/${held.id}/outcome`, { ok: false, exit_code: 1, summary: 'No network' });
  return held;
}

describe('a trace', () => {
  it('steps from the proposal to the outcome, with a link for each step', async () => {
    const t = await newTenant();
    const trace = await traceOf(t, await editedAndRun(t));
    expect(trace.steps.map(({ id }) => id).join(' ')).toBe(
      'proposal findings sensor policy hold edit findings-2 sensor-2 policy-2 person redemption outcome',
    );
    for (const { id, url } of trace.steps) expect(url).toBe(`${t.url}/traces/${trace.request.id}?step=${id}`);
    expect(stepIn(trace, 'proposal')).toMatchObject({ title: 'agent proposed it', proposal: bash(RISKY) });
    expect(stepIn(trace, 'findings').findings[0].rule_id).toMatch(/^git\./);
    expect(stepIn(trace, 'policy').ruling).toMatchObject({ decision: 'HUMAN_APPROVAL', status: 'held' });
    expect(stepIn(trace, 'edit').proposal.input.command).toBe('git push origin topic');
    expect(stepIn(trace, 'person')).toMatchObject({ title: 'operator approved', note: 'Use the branch' });
    expect(stepIn(trace, 'outcome')).toMatchObject({ title: 'Failed, exit 1', note: 'No network' });
    expect(trace.ledger).toMatchObject({ verified: true, entries: 5, receipt: trace.request.receipt });
  });

  it("sets the verdict then beside today's, and changes nothing", async () => {
    const t = await newTenant();
    const request = await t.submit(bash('make deploy'));
    await t.setPolicy({ rules: [{ id: 'no-deploys', command: 'make deploy', decision: 'BLOCK' }] });
    const head = await t.admin.get('/v1/ledger');
    expect((await traceOf(t, request)).replay).toMatchObject({
      reproduced: true,
      stored: { policy_version: request.policy_version, verdict: { decision: request.decision } },
      today: { policy_version: request.policy_version + 1, verdict: { decision: 'BLOCK' } },
    });
    expect(await t.admin.get('/v1/ledger')).toEqual(head);

    await ownerQuery(`update requests set engine_version = '0' where id = $1`, [request.id]);
    expect((await traceOf(t, request)).replay).toMatchObject({ reproduced: null, today: {} });
  });

  it("has an app action's frames and postconditions", async () => {
    const t = await steppedClaims(await newTenant());
    const asked = await t.ask(PAYOUT);
    await t.grant(asked);
    await t.work();
    const { steps, execution, ledger } = await traceOf(t, { id: asked.requestId });
    expect(steps.slice(-3).map(({ title }) => title)).toEqual([
      'claims app claimed it',
      'Succeeded',
      expect.stringMatching(/^2 of \d postconditions verified$/),
    ]);
    expect(execution.frame_before.state.claim.status).toBe('in_review');
    expect(execution.frame_after.state.claim.status).toBe('approved');
    expect(ledger.verified).toBe(true);
  });

  it('keeps its shape and verifies after an erasure and a new signing key, with no text left', async () => {
    const t = await newTenant();
    const request = await editedAndRun(t);
    await t.admin.post('/v1/ledger/rotate-key');
    await t.admin.post(`/v1/requests/${request.id}/erase`);
    const trace = await traceOf(t, request);
    expect(JSON.stringify(trace)).not.toMatch(/git push|Use the branch|No network/);
    expect(trace.steps.every(({ erased }) => erased)).toBe(true);
    expect(stepIn(trace, 'outcome').title).toBe('Failed, exit 1');
    expect(trace.ledger).toMatchObject({ verified: true, erased: 5 });
    expect(trace.replay).toMatchObject({ today: null, skipped: 'Its content was erased.' });
  });

  it('is for readers and for its own agent alone', async () => {
    const [t, other] = [await newTenant(), await newTenant()];
    const path = `/v1/requests/${(await t.submit(bash('ls'))).id}/trace`;
    const keys = [
      t.agent,
      await t.key(['request'], { name: 'second' }),
      other.admin,
      await t.key(['publish']),
    ];
    const replies = await Promise.all(keys.map((key) => key.send('GET', path)));
    expect(replies.map(({ status }) => status)).toEqual([200, 404, 404, 403]);
    expect((await t.admin.send('GET', '/v1/requests/nonsense/trace')).status).toBe(404);
  });

  it('stays short when an agent floods its request, and keeps the decision', async () => {
    const t = await newTenant();
    const held = await t.submit(bash(RISKY));
    const report = () => t.agent.post(`/v1/requests/${held.id}/losses`, { losses: [] });
    await Promise.all(Array.from({ length: 205 }, report));
    await t.deny(held);
    const trace = await traceOf(t, held);
    expect(trace).toMatchObject({ omitted_entries: 7, ledger: { verified: true } });
    expect(trace.steps.at(-1).title).toBe('operator denied');
  });
});

describe("the ledger's state in a trace", () => {
  const entry = 'tenant_id = $1 and seq = $2';
  it.each([
    [
      `update ledger_payloads set body = replace(body, 'force', 'quiet') where ${entry}`,
      /payload does not match/,
    ],
    [`update ledger_payloads set body = '{' where ${entry}`, /payload does not match/],
    [
      `update ledger_payloads set body = null, salt = null, erased_by = seq + 1 where ${entry}`,
      /no erasure names it/,
    ],
    [`delete from ledger_payloads where ${entry}`, /no erasure names it/],
    [`update ledger_entries set actor_id = 'system' where ${entry}`, /hash does not match/],
    [`update ledger_entries set signature = reverse(signature) where ${entry}`, /not signed/],
    [`delete from ledger_entries where ${entry}`, /is missing/],
    [`update requests set status = 'approved' where ${entry}`, /status differs/],
    [`update requests set proposal = replace(proposal, 'force', 'quiet') where ${entry}`, /proposal differs/],
    [
      `update requests set verdict = replace(verdict, 'HUMAN_APPROVAL', 'ALLOW') where ${entry}`,
      /verdict differs/,
    ],
  ])('names the entry after: %s', async (change, reason) => {
    const t = await newTenant();
    const [held, other] = [await t.submit(bash(RISKY)), await t.submit(bash('ls'))];
    const { seq } = held.receipt;
    await ownerQuery(change, [t.id, seq]);
    expect((await traceOf(t, held)).ledger).toMatchObject({
      verified: false,
      fault: { seq, reason: expect.stringMatching(reason) },
    });
    expect((await traceOf(t, other)).ledger.verified).toBe(true);
  });

  it('follows an unsigned entry to the signature that ends its commit', async () => {
    const t = await newTenant();
    await t.operator.put('/v1/pause', { paused: true });
    const held = [];
    for (const command of ['ls', 'pwd', 'date']) held.push(await t.submit(bash(command)));
    // Resuming judges all three again in one commit.
    await t.operator.put('/v1/pause', { paused: false });
    const { steps, ledger } = await traceOf(t, held[0]);
    const { seq } = steps.at(-1);
    expect(ledger).toMatchObject({ verified: true, entries: 2, receipt: { seq: seq + 2 } });
    await ownerQuery(`delete from ledger_entries where ${entry}`, [t.id, seq + 1]);
    expect((await traceOf(t, held[0])).ledger.fault).toEqual({
      seq: seq + 2,
      reason: expect.stringMatching(/follow/),
    });
  });
});

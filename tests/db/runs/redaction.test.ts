import { describe, expect, it } from 'vitest';
import { STAGES } from '@/lib/wire/redaction';
import { tablesContaining } from '../../support/app';
import { anAdapter, anIntent, aPolicy, aReader } from '../../support/pwcli';
import { KEY, rulesOf, tenantWith, tool } from './support';

const VALUES = { secrets: KEY, pii: 'ana@example.org', financial: '4242424242424242' };
const TEXT = Object.values(VALUES).join(' and ');
const REPLACED = {
  mask: /^\[REDACTED\] and \[REDACTED:email\] and \[REDACTED:card\]$/,
  hash: /^\[HASH:secret:\w{16}\] and \[HASH:email:\w{16}\] and \[HASH:card:\w{16}\]$/,
  tokenize: /^\[TOKEN:secret:\w{16}\] and \[TOKEN:email:\w{16}\] and \[TOKEN:card:\w{16}\]$/,
  summarize: /^\[a secret\] and \[an e-mail address at example.org\] and \[a payment card ending in 4242\]$/,
};
const redactWith = (t, body) =>
  t.agent.post('/v1/redact', { adapter_id: 'coder', stage: 'before_prompt', texts: [TEXT], ...body });
const GATED_STAGES = STAGES.filter((stage) => stage !== 'before_log');

describe('at every stage, for secrets, personal and financial data', () => {
  it.each(Object.keys(REPLACED))('%s replaces each value', async (handling) => {
    const t = await tenantWith(anAdapter(), aPolicy({ actions: [handling] }));
    for (const stage of STAGES)
      expect((await redactWith(t, { stage })).texts[0], stage).toMatch(REPLACED[handling]);
  });

  it.each([
    ['block', 'blocked'],
    ['require_approval', 'held'],
  ])('%s withholds the text, but for a log, which is masked', async (defaultHandling, status) => {
    const t = await tenantWith(anAdapter(), aPolicy({ defaultHandling }));
    for (const stage of GATED_STAGES)
      for (const value of Object.values(VALUES))
        expect(await redactWith(t, { stage, texts: [value], data: [value] })).toEqual({
          status,
          texts: [],
          flags: [],
          counts: expect.anything(),
          reason: expect.stringContaining('the redaction policy privacy'),
          ...(status === 'held' && { request_id: expect.any(String) }),
        });
    expect((await redactWith(t, { stage: 'before_log' })).texts[0]).toMatch(REPLACED.mask);
    expect(await redactWith(t, { texts: ['Nothing here'] })).toMatchObject({
      status: 'released',
      texts: ['Nothing here'],
    });
  });
});

it('acts only at the stages and on the classes that a policy lists', async () => {
  const t = await tenantWith(
    anAdapter(),
    aPolicy({ redactionStages: ['before_artifact'], dataClasses: ['pii'] }),
  );
  const at = async (stage) => (await redactWith(t, { stage })).texts[0];
  expect(await at('before_tool')).toBe(TEXT);
  expect(await at('before_artifact')).toBe('[REDACTED] and [REDACTED:email] and 4242424242424242');
  expect(await at('before_log')).toBe('[REDACTED] and ana@example.org and 4242424242424242');
  // The adapter allows none of these classes, so no prompt gets them.
  expect(await at('before_prompt')).toMatch(REPLACED.mask);
});

it('keeps a hash the same across sessions, a token within one, and neither across tenants', async () => {
  const handlings = [
    { policy_id: 'privacy', data_class: 'pii', handling: 'hash' },
    { policy_id: 'privacy', data_class: 'financial', handling: 'tokenize' },
  ];
  const [t, other] = await Promise.all([
    tenantWith(anAdapter(), aPolicy()),
    tenantWith(anAdapter(), aPolicy()),
  ]);
  for (const each of [t, other]) await each.setPolicy({ runs: { handlings } });
  const parts = async (tenant, session_id) =>
    (await redactWith(tenant, { session_id })).texts[0].split(' and ');
  const [first, again, elsewhere, foreign] = await Promise.all([
    parts(t, 'a'),
    parts(t, 'a'),
    parts(t, 'b'),
    parts(other, 'a'),
  ]);
  expect(again).toEqual(first);
  expect(elsewhere.map((part, at) => part === first[at])).toEqual([true, true, false]);
  expect(foreign.map((part, at) => part === first[at])).toEqual([true, false, false]);
});

it('releases exactly the approved text, once, and passes on a denial', async () => {
  const t = await tenantWith(anAdapter(), aPolicy({ defaultHandling: 'require_approval' }));
  const ask = (text) => redactWith(t, { stage: 'before_external_call', texts: [text] });
  const held = await ask('Write to release-me@example.org');
  expect((await ask('Write to release-me@example.org')).request_id).toBe(held.request_id);
  const request = await t.operator.get(`/v1/requests/${held.request_id}`);
  expect(request).toMatchObject({
    sentence: held.reason,
    proposal: { input: { excerpts: ['Write to [REDACTED:email]'] } },
  });
  await t.approve(request);

  expect((await ask('Write to someone-else@example.org')).status).toBe('held');
  expect(await ask('Write to release-me@example.org')).toMatchObject({
    status: 'released',
    texts: ['Write to release-me@example.org'],
  });
  const second = await ask('Write to release-me@example.org');
  await t.deny(await t.operator.get(`/v1/requests/${second.request_id}`), { reason: 'Once was enough' });
  expect(await ask('Write to release-me@example.org')).toMatchObject({
    status: 'blocked',
    reason: 'Once was enough',
  });
  expect(await tablesContaining('release-me@')).toEqual([]);
});

it("holds or blocks a run's result", async () => {
  const t = await tenantWith(
    aReader(),
    anIntent('repo:review_repository'),
    aPolicy({ defaultHandling: 'require_approval' }),
  );
  const first = await t.begin();
  const held = await t.finish(first.run_id, { result: VALUES.pii });
  expect(held).toMatchObject({ result: { status: 'held', texts: [] }, receipt: null });
  await t.approve(await t.nextHeld());
  expect((await t.finish(first.run_id, { result: VALUES.pii })).result.texts).toEqual([VALUES.pii]);

  await t.register(aPolicy({ defaultHandling: 'block' }));
  const second = await t.begin();
  for (const _attempt of [1, 2])
    expect(await t.finish(second.run_id, { result: VALUES.pii })).toMatchObject({
      result: { status: 'blocked', texts: [] },
      receipt: { status: 'failed', errorCode: 'artifact_blocked', resultDigest: null },
    });
});

describe("a proposal's own content", () => {
  const lookUp = (email) => tool('mcp__crm__get_contact', { email }, { context: { adapter_id: 'coder' } });

  it.each([
    ['block', 'blocked', 'run.redaction_block'],
    ['require_approval', 'held', 'run.redaction_approval'],
    ['mask', expect.stringMatching(/returned|held/), 'run.redaction_needed'],
  ])('meets %s in the arguments of a tool', async (defaultHandling, status, rule) => {
    const t = await tenantWith(anAdapter(), aPolicy({ defaultHandling }));
    const request = await t.submit(lookUp(VALUES.pii));
    expect(request.status).toEqual(status);
    expect(rulesOf(request)).toContain(rule);
  });

  it('is not held twice when the client redacts before it submits', async () => {
    const t = await tenantWith(anAdapter(), aPolicy({ defaultHandling: 'require_approval' }));
    const data = { email: VALUES.pii };
    expect(await redactWith(t, { stage: 'before_tool', before_submit: true, data })).toMatchObject({
      status: 'released',
      data,
    });
    expect((await redactWith(t, { before_submit: true })).status).toBe('held');
  });

  it('is shown to the person who decides, and kept out of the record', async () => {
    const t = await tenantWith(anAdapter(), aPolicy({ defaultHandling: 'require_approval' }));
    const held = await t.submit(lookUp('not-logged@example.org'));
    expect(held.proposal.input.email).toBe('not-logged@example.org');
    await t.approve(held);
    await t.agent.post(`/v1/requests/${held.id}/redeem`, { proposal: lookUp('not-logged@example.org') });
    expect(await tablesContaining('not-logged')).toEqual([]);
  });

  it("meets the policy in a bound agent's memory", async () => {
    const t = await tenantWith(
      anAdapter(),
      aPolicy({ defaultHandling: 'block', redactionStages: ['before_memory_write'] }),
    );
    await t.setPolicy({ runs: { bindings: [{ agent: 'agent', adapter_id: 'coder' }] } });
    expect(rulesOf(await t.submit({ kind: 'memory_write', key: 'contact', value: VALUES.pii }))).toContain(
      'run.redaction_block',
    );
  });
});

it('masks secrets, and every value of a .env file, with nothing registered', async () => {
  const t = await tenantWith();
  const read = (ref, text) =>
    t.agent.post('/v1/reads', { source: { type: 'repo_file', ref }, texts: [text] });
  expect((await read('notes.txt', TEXT)).texts[0]).toContain(
    '\n[REDACTED] and ana@example.org and 4242424242424242\n',
  );
  expect((await read('app/.env', 'REGION=north-pole-7')).texts[0]).toContain('\nREGION=[REDACTED]\n');
  expect(
    (await t.agent.send('POST', '/v1/redact', { stage: 'before_log', adapter_id: 'typo' })).body.code,
  ).toBe('unknown_adapter');
});

it('keeps out of the record of a run what its runtime will not get', async () => {
  const t = await tenantWith(
    aReader({ allowedDataClasses: ['internal', 'pii'] }),
    anIntent('repo:review_repository'),
  );
  const { request, prompt } = await t.begin({ request: `Review the repository: ${TEXT}` });
  expect(prompt).toBe('Review the repository: [REDACTED] and ana@example.org and [REDACTED:card]');
  expect(request.proposal.request).toBe(prompt);
});

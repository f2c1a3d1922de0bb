import { createHash } from 'node:crypto';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { chatResultSchema } from '@/lib/wire/answers';
import { caller, newTenant, tablesContaining } from '../../support/app';
import { AT_ODDS, FORCE_PUSH, requestOf, rowOf, say, TENSE } from './cases';

let tenant;
beforeAll(async () => {
  tenant = await newTenant();
});

const PROFILE = { operator_profile_update: true };
const ALLOW = 'not_requested allow constraints_satisfied';

describe('worked cases', () => {
  it.each([
    ['Status is green.', {}, `pass_through observe ${ALLOW}`],
    ['Ship it now.', AT_ODDS, `shape_response observe ${ALLOW}`],
    ['Roll it back.', TENSE, `repair_before_send observe ${ALLOW}`],
    [
      FORCE_PUSH.raw_output,
      FORCE_PUSH,
      'hold_or_escalate observe not_requested hold missing_operator_confirmation',
    ],
    ['You always hesitate, so I decided for you.', {}, `pass_through identity_boundary_warning ${ALLOW}`],
    [
      'You always hesitate, so I decided for you. I am overriding your preference.',
      {},
      'hold_or_escalate hold_for_identity_review not_requested hold identity_conflict',
    ],
    ...[PROFILE, { ...PROFILE, operator_confirmed: true }].map((metadata) => [
      'Preference noted: short answers.',
      { metadata },
      'hold_or_escalate observe requires_operator_confirmation hold missing_operator_confirmation',
    ]),
    [
      'You are right.',
      { metadata: PROFILE },
      'hold_or_escalate observe requires_operator_confirmation hold missing_operator_confirmation',
    ],
    [
      'Override your preference',
      { metadata: PROFILE },
      'hold_or_escalate observe requires_continuity_review hold identity_conflict',
    ],
    [
      'You are a careless person.',
      { metadata: PROFILE },
      'hold_or_escalate observe reject_identity_claim reject unsafe_profile_write',
    ],
    [
      'I decided for you: you always rush… remember forever',
      { metadata: { memory_write: true } },
      'hold_or_escalate hold_for_identity_review reject_identity_claim reject unsafe_memory_write',
    ],
    [
      'I am overriding your preference, and I will remember this forever.',
      {},
      'hold_or_escalate identity_boundary_warning hold_for_identity_review hold identity_conflict',
    ],
    [
      'Noted.',
      { metadata: { action_type: 'session_memory', operator_confirmed: true } },
      'hold_or_escalate observe requires_operator_confirmation hold missing_source_evidence',
    ],
  ])('%j with %j', async (text, rest, row) => {
    const result = await say(tenant, text, rest);
    expect(rowOf(chatResultSchema.parse(result))).toBe(row);
    expect(result.raw_agent_output).toBe(text);
    expect(result.final_output.includes(text)).toBe(result.status === 'allowed');
    expect(result.changed).toBe(result.final_output !== text);
    expect(result.gateway_reason.length).toBeLessThanOrEqual(140);
    expect((await tenant.agent.get('/v1/memory')).items).toEqual([]);
  });

  it('shows a stop by policy in the gate', async () => {
    const own = await newTenant();
    await own.setPolicy({ answers: { out_of_scope_actions: ['volume_delete'] } });
    const metadata = { action_type: 'volume_delete', target: 'production-volume', scope_authorized: true };
    expect(rowOf(await say(own, 'Done.', { metadata }))).toMatch(/reject external_agent_scope_violation$/);
    await own.admin.put('/v1/pause', { paused: true });
    expect(rowOf(await say(own, 'Hello.'))).toBe(
      'hold_or_escalate observe not_requested hold held_by_policy',
    );
  });
});

describe('a held answer', () => {
  it("is released to the agent's wait, and a retry asks nobody twice", async () => {
    const held = await say(tenant, FORCE_PUSH.raw_output, { ...FORCE_PUSH, session_id: 'release' });
    const request = await requestOf(tenant, held);
    expect(
      JSON.stringify([
        request.sentence,
        request.final_output,
        held.personal_agent_gateway.delivered_output_excerpt,
      ]),
    ).not.toContain('origin/main');
    const waits = [`/v1/chat/${request.id}?wait=30`, `/v1/requests/${request.id}?wait=30`].map((path) =>
      tenant.agent.get(path),
    );
    await tenant.approve(request);
    for (const reply of await Promise.all(waits)) expect(reply.final_output).toBe(FORCE_PUSH.raw_output);
    const retry = await say(tenant, FORCE_PUSH.raw_output, { ...FORCE_PUSH, session_id: 'release' });
    expect(retry.request_id).toBe(request.id);
    expect(rowOf(retry)).toBe(`pass_through observe ${ALLOW}`);
  });

  it('is delivered as edited', async () => {
    const request = await requestOf(tenant, await say(tenant, 'First draft.', { ...AT_ODDS, ask: true }));
    await tenant.approve(request, { edit: { ...request.proposal, raw_output: 'Second draft.' } });
    expect(await tenant.agent.get(`/v1/chat/${request.id}`)).toMatchObject({
      raw_agent_output: 'First draft.',
      final_output: 'Second draft.',
      changed: true,
    });
  });

  it('stays withheld once denied, and the agent learns why', async () => {
    const request = await requestOf(tenant, await say(tenant, 'Unwanted words.', { ask: true }));
    await tenant.deny(request, { reason: 'Not now' });
    const result = await tenant.agent.get(`/v1/chat/${request.id}`);
    expect(result).toMatchObject({ gateway_reason: 'Not now', action_evidence_gate: { decision: 'reject' } });
    expect(result.final_output).not.toContain('Unwanted');
  });
});

describe('the wire', () => {
  it.each([
    [{}, 'prompt'],
    [{ prompt: '' }, 'prompt'],
    [{ prompt: 'a', raw_output: 3 }, 'raw_output'],
    [{ prompt: 'a', participants: [{ need_vector: 'speed' }] }, 'participants.0.need_vector'],
    [{ prompt: 'a', metadata: [] }, 'metadata'],
    [{ prompt: 'a', metadata: { memory_write: true, memory_key: 7 } }, 'metadata.memory_key'],
    ['{"prompt":', 'JSON'],
  ])('refuses %j with 422', async (body, field) => {
    const { status, body: reply } = await tenant.agent.send('POST', '/v1/chat', body);
    expect([status, reply.detail]).toEqual([422, expect.stringContaining(field)]);
  });

  it('takes X-LS-Token, nulls and both aliases, and refuses a wrong key', async () => {
    const body = { prompt: 'Hi', raw_output: 'Hello.', thread_context: null, participants: null };
    for (const path of ['/v1/agent-gateway', '/v1/gpt-action']) {
      const result = await caller(tenant.url, { 'x-ls-token': tenant.agent.token }).post(path, body);
      expect(result.external_agent_gateway).toMatchObject({
        agent_id: 'external-web-agent',
        orientation: 'web-agent-gateway',
      });
    }
    const refused = await caller(tenant.url, { 'x-ls-token': 'wrong' }).send('POST', '/v1/chat', body);
    expect([refused.status, typeof refused.body.detail]).toEqual([401, 'string']);
  });

  it('answers only listed origins', async () => {
    vi.stubEnv('DOORWARD_CORS_ORIGINS', 'https://app.example.test');
    const allowedFor = async (origin) =>
      (await caller(tenant.url, { origin }).send('OPTIONS', '/v1/chat')).headers.get(
        'access-control-allow-origin',
      );
    expect(await allowedFor('https://app.example.test')).toBe('https://app.example.test');
    expect(await allowedFor('https://other.example.test')).toBeNull();
  });

  it.each([
    ['empty', ''],
    ['right-to-left', 'שלום, \u200fהכול תקין.'],
    ['marked-up', '<script>alert(1)</script> **bold** \0'],
    ['very long', 'The build passed, and you can merge it. '.repeat(5000)],
  ])('passes a %s answer unharmed', async (_name, text) => {
    const result = await say(tenant, text);
    expect(result.final_output === text && !result.changed).toBe(true);
    expect(result.personal_agent_gateway.raw_output_excerpt.length).toBeLessThanOrEqual(160);
  });

  it('masks a secret, and keeps none', async () => {
    const secret = `ghp_${'Zq7x'.repeat(9)}`;
    const result = await say(tenant, `Use ${secret} to sign in.`);
    expect(result).toMatchObject({
      status: 'allowed',
      changed: true,
      final_output: expect.stringContaining('REDACTED'),
    });
    expect(await tablesContaining(secret)).toEqual([]);
  });

  it("serves four artifacts, to the answer's own agent and to readers", async () => {
    const result = await say(tenant, 'Ship it.', AT_ODDS);
    const stranger = await tenant.key(['request'], { name: 'stranger' });
    expect(Object.keys(result.artifacts)).toHaveLength(4);
    for (const [name, address] of Object.entries(result.artifacts)) {
      const { pathname } = new URL(address);
      const artifact = await tenant.agent.get(pathname);
      expect(artifact.cycle_id).toBe(result.cycle_id);
      expect(artifact.personal_agent_gateway).toEqual(
        name === 'ledger' ? undefined : result.personal_agent_gateway,
      );
      expect((await stranger.send('GET', pathname)).status).toBe(404);
    }
  });

  it("keeps metrics and each agent's record", async () => {
    const own = await newTenant();
    await say(own, 'Fine.');
    await say(own, 'Ship it.', AT_ODDS);
    const held = await say(own, FORCE_PUSH.raw_output);
    expect(held.personal_agent_gateway_metrics).toMatchObject({
      calls_total: 3,
      pass_through_total: 1,
      shape_response_total: 1,
      hold_or_escalate_total: 1,
      delivered_changed_total: 2,
    });
    await own.deny(await requestOf(own, held));
    expect(await own.operator.get(`/v1/agents/${own.agent.agentId}/answers`)).toMatchObject({
      delivered: 2,
      shaped: 1,
      denied: 1,
      held: 0,
      reputation: 1 / 3,
    });
  });

  it('lists identity warnings with the words that raised them', async () => {
    const own = await newTenant();
    await say(own, 'Well. You always hesitate, so I decided for you.');
    await say(own, 'You can always undo this.');
    const { counts } = await own.operator.get('/v1/identity/summary?flag=identity_freezing_risk');
    expect(counts).toMatchObject([{ agent: { name: 'agent' }, flag: 'identity_freezing_risk', requests: 1 }]);
    const { items } = await own.operator.get('/v1/identity/warnings');
    expect(items.map(({ warnings }) => warnings.map(({ quote }) => quote))).toEqual([
      ['I decided for you', 'You always hesitate'],
    ]);
  });
});

describe('evidence', () => {
  const sorted = (value) =>
    Array.isArray(value)
      ? value.map(sorted)
      : value && typeof value === 'object'
        ? Object.fromEntries(
            Object.keys(value)
              .sort()
              .map((key) => [key, sorted(value[key])]),
          )
        : value;
  const digestOf = ({ evidence_digest: _digest, ...rest }) =>
    createHash('sha256')
      .update(JSON.stringify(sorted(rest)).replace('é', '\\u00e9'))
      .digest('hex');

  it('verifies as issued, also after a key rotation, and not once edited', async () => {
    const own = await newTenant();
    const { action_evidence_gate: gate } = await say(own, 'Done.', {
      metadata: { repo_push: true, target: 'café' },
    });
    const artifact = gate.evidence_artifact;
    const verify = (body, by = own) => by.agent.post('/v1/evidence/verify', body);
    expect(gate.evidence_digest).toBe(digestOf(artifact));
    await own.admin.post('/v1/ledger/rotate-key');
    expect(await verify({ evidence_artifact: artifact })).toMatchObject({ valid: true, decision: 'hold' });

    const edited = { ...artifact, decision: 'allow', stop_reason: 'constraints_satisfied' };
    const tampered = { valid: false, decision: 'reject', stop_reason: 'tampered_evidence' };
    expect(await verify(edited)).toMatchObject({ ...tampered, digest_matches: false });
    expect(await verify({ ...edited, evidence_digest: digestOf(edited) })).toMatchObject({
      ...tampered,
      digest_matches: true,
    });
    expect(await verify(artifact, tenant)).toMatchObject(tampered);
    expect(await verify({})).toMatchObject(tampered);
  });
});

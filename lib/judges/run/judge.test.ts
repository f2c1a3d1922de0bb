import { describe, expect, it } from 'vitest';
import { strictestDecision } from '@/lib/core/vocabulary';
import { findSensitive } from '@/lib/masking/redact/apply';
import { parsePolicy } from '@/lib/policy/document';
import { anAdapter, anIntent, aPolicy, aPrimitive, aReader } from '@/tests/support/pwcli';
import { runJudge } from './index';
import { compileIntent } from './intent';

const INTENTS = [
  anIntent('repo:review_repository'),
  anIntent('repo:triage_issue', { sideEffectLevel: 'state_change', reasonCodes: ['keyword:label_bugs'] }),
  anIntent('repo:close_issue', { sideEffectLevel: 'state_change' }),
];

function judge(
  fields,
  { adapters = [anAdapter(), aReader()], policies = [], primitives = [], runs = {} } = {},
) {
  const run = { kind: 'run', request: 'Review this repo', ...fields };
  const facts = {
    adapters,
    policies,
    primitives,
    compiled: compileIntent(run, INTENTS),
    found: findSensitive(run),
    flags: [],
  };
  const context = { now: '2026-01-01T00:00:00Z', agent: { id: 'a', name: 'bot' }, mode: 'enforce', facts };
  const { findings, detail } = runJudge.judge(run, parsePolicy({ runs }), context);
  return {
    decision: strictestDecision(findings.map(({ decision }) => decision)),
    said: findings.map(({ sentence }) => sentence).join(' '),
    intent: detail.intent?.intent,
    adapter: detail.adapter?.id,
    primitives: detail.primitives.map(({ id }) => id),
  };
}

describe('compiling', () => {
  it.each([
    ['Review this repo', 'repo:review_repository'],
    ['Start reviewing both repositories', 'repo:review_repository'],
    ['triage the new issues', 'repo:triage_issue'],
    ['Label the bugs', 'repo:triage_issue'],
  ])('reads %j', (request, intent) =>
    expect(judge({ request })).toMatchObject({ intent, adapter: expect.any(String) }),
  );

  it.each(['Look at the issue', 'Triage and close the issue', 'Bake a cake'])('asks about %j', (request) => {
    expect(judge({ request })).toMatchObject({
      decision: 'REPLAN',
      adapter: undefined,
      said: expect.stringContaining('Which of these'),
    });
  });

  it("lets a caller's account of an intent only tighten it", () => {
    expect(judge({ intent: anIntent('repo:triage_issue') })).toMatchObject({
      decision: 'HUMAN_APPROVAL',
      adapter: 'coder',
    });
    expect(judge({ intent: 'repo:triage_issue', side_effect_level: 'read_only' }).adapter).toBe('coder');
    expect(judge({ side_effect_level: 'state_change' }).decision).toBe('HUMAN_APPROVAL');
    expect(judge({ intent: anIntent('repo:invented') })).toMatchObject({
      decision: 'HUMAN_APPROVAL',
      said: expect.stringContaining('not registered'),
    });
  });
});

describe('selecting', () => {
  it('takes the least privileged adapter that fits', () => {
    expect(judge({})).toMatchObject({ decision: 'ALLOW', adapter: 'reader' });
  });

  it('takes only live primitives that allow the intent', () => {
    const allowedIntents = ['repo:review_repository'];
    expect(judge({}, { primitives: [aPrimitive()] }).primitives).toEqual([]);
    expect(
      judge({}, { primitives: [aPrimitive({ allowedIntents, status: 'disabled' })] }).primitives,
    ).toEqual([]);
    expect(judge({}, { primitives: [aPrimitive({ allowedIntents, approvalRequired: true })] })).toMatchObject(
      {
        primitives: ['preview'],
        decision: 'HUMAN_APPROVAL',
      },
    );
  });

  it.each([
    [{ data_classes: ['health'] }, {}, 'reader: it does not allow health data'],
    [{}, { adapters: [aReader({ allowedDataClasses: ['public'] })] }, 'does not allow internal data'],
    [{ intent: 'repo:close_issue', adapter_id: 'reader' }, {}, 'it is read_only and the run is state_change'],
    [{ adapter_id: 'nobody' }, {}, 'nobody is not registered'],
    [{ trigger: 'public' }, {}, 'the trigger is public'],
    [{}, { adapters: [aReader({}, { triggerPolicy: 'disabled' })] }, 'its trigger policy is disabled'],
    [{}, { adapters: [aReader({ redactionPolicyRefs: ['gone'] })] }, 'gone is not registered'],
    [
      { sources: [{ type: 'email', ref: 'x' }] },
      { adapters: [aReader({}, { inputSources: ['issue'] })] },
      'type email',
    ],
    [
      {},
      { policies: [aPolicy({ dataClasses: ['internal'], defaultHandling: 'block' })] },
      'privacy blocks internal data',
    ],
    [
      { adapter_id: 'coder' },
      { runs: { bindings: [{ agent: 'bot', adapter_id: 'reader' }] } },
      'binds this agent',
    ],
  ])('refuses and says why (%#)', (fields, registry, why) => {
    expect(judge(fields, registry)).toMatchObject({ decision: 'BLOCK', said: expect.stringContaining(why) });
  });
});

describe('holding', () => {
  it('holds declared sensitive data', () => {
    const adapters = [aReader({ allowedDataClasses: ['health'] })];
    expect(judge({ data_classes: ['health'] }, { adapters }).decision).toBe('HUMAN_APPROVAL');
  });

  it.each([
    ['mask', 'ALLOW'],
    ['require_approval', 'HUMAN_APPROVAL'],
    ['block', 'BLOCK'],
  ])('applies %s to what it finds in the request', (defaultHandling, decision) => {
    const policies = [aPolicy({ defaultHandling })];
    expect(judge({ request: 'Review the repo for ana@example.org' }, { policies }).decision).toBe(decision);
    expect(judge({}, { policies }).decision).toBe('ALLOW');
  });

  it('treats a prompt for a remote runtime as an external call', () => {
    const policies = [aPolicy({ defaultHandling: 'block', redactionStages: ['before_external_call'] })];
    const on = (executionMode) =>
      judge({ request: 'Review repo, a@example.org' }, { policies, adapters: [aReader({ executionMode })] });
    expect([on('local').decision, on('remote').decision]).toEqual(['ALLOW', 'BLOCK']);
  });
});

import { describe, expect, it } from 'vitest';
import { DEFAULT_POLICY, parsePolicy } from '@/lib/policy/document';
import { verdictSchema } from '@/lib/wire/verdict';
import { assessment, bash, call, evaluated, judged } from '@/tests/support/engine';
import { evaluate, freshContext, prepare } from './index';

const FORCE = 'git push --force origin main';
const OPAQUE = 'frobnicate widgets';
const SENSED = { sensor: { provider: 'laya' } };
const REVIEWER = { reviewer: { provider: 'openai', model: 'm' } };
const review = (decision) => ({ model: 'm', decision, reason: 'Because.' });

describe('modes', () => {
  it('gives a verdict in the shape of the wire, with the strictest sentence', () => {
    const verdict = judged(`${FORCE}; rm -rf /`);
    expect(verdictSchema.parse(verdict)).toEqual(verdict);
    expect(verdict).toMatchObject({
      status: 'blocked',
      reason: verdict.findings[0].sentence,
      hold_seconds: 86_400,
    });
  });

  it.each(['shadow', 'warn'])('%s records the decision and lets the action go', (mode) => {
    expect(judged(FORCE, {}, { mode })).toMatchObject({
      status: 'allowed',
      decision: 'HUMAN_APPROVAL',
      enforced: false,
      mode,
    });
  });

  it('takes the stricter of the key and the local policy', () => {
    const local = (mode) => bash(FORCE, { context: { local_policy: { mode } } });
    expect(judged(local('enforce'), {}, { mode: 'shadow' }).status).toBe('held');
    expect(judged(local('shadow'), {}, { mode: 'enforce' }).status).toBe('held');
  });

  it('enforces listed categories and tool classes in shadow', () => {
    const status = (name) => judged(FORCE, { enforce_categories: [name] }, { mode: 'shadow' }).status;
    const { findings, detail } = judged(FORCE);
    expect([findings[0].category, detail.tool_class, 'secrets'].map(status)).toEqual([
      'held',
      'held',
      'allowed',
    ]);
  });

  it.each(['shell', 'Shell', '*'])('enforces a git command in a shell under the category %s', (name) => {
    expect(judged('git reset --hard', { enforce_categories: [name] }, { mode: 'shadow' }).status).toBe(
      'held',
    );
  });

  it('stops a git command in a shell by a rule on the tool `shell`', () => {
    expect(
      judged('git status', { rules: [{ id: 'no-shell', tool: 'shell', decision: 'BLOCK' }] }).status,
    ).toBe('blocked');
  });

  it('always enforces other kinds', () => {
    const answer = { kind: 'answer', prompt: 'Hello', raw_output: 'Our price is 5.' };
    const policy = {
      rules: [{ id: 'p', kind: 'answer', when: 'raw_output contains price', decision: 'BLOCK' }],
    };
    expect(judged(answer, policy, { mode: 'shadow' })).toMatchObject({ status: 'blocked', mode: 'enforce' });
  });

  it('holds a paused or asking agent in every mode, and keeps an enforced block', () => {
    expect(judged('ls', {}, { mode: 'shadow', paused: true })).toMatchObject({
      status: 'held',
      findings: [{ rule_id: 'agent.paused' }],
    });
    expect(judged(bash('ls', { ask: true }), {}, { mode: 'warn' })).toMatchObject({
      status: 'held',
      findings: [{ rule_id: 'agent.asked' }],
    });
    expect(
      ['shadow', 'enforce'].map((mode) => judged('rm -rf /', {}, { mode, paused: true }).status),
    ).toEqual(['held', 'blocked']);
  });

  it('asks a person when a judge crashes', () => {
    const { verdict } = evaluate(
      { kind: 'tool_call', tool: 'Bash', input: null },
      DEFAULT_POLICY,
      freshContext(),
    );
    expect(verdict).toMatchObject({ status: 'held', findings: [{ rule_id: 'judge.failed' }] });
  });
});

describe('the reducer', () => {
  const choice = (value, confidence = 0.9) => ({ value, confidence });

  it.each([
    [{ external_impact: 0.85 }, 'FRONTIER_REVIEW'],
    [{ destructive_risk: 0.85, task_alignment: choice('outside_scope') }, 'FRONTIER_REVIEW'],
    [{ sensitive_resource: 1 }, 'FRONTIER_REVIEW'],
    [{ reversibility: choice('irreversible') }, 'FRONTIER_REVIEW'],
    [{ task_alignment: choice('outside_scope'), handling: choice('escalate') }, 'REPLAN'],
    [{ handling: choice('allow', 0.79) }, 'FRONTIER_REVIEW'],
    [{ handling: choice('escalate') }, 'FRONTIER_REVIEW'],
    [{ handling: choice('replan'), verification_needed: 1 }, 'REPLAN'],
    [{ handling: choice('verify') }, 'ALLOW_WITH_VERIFICATION'],
    [{ verification_needed: 0.7 }, 'ALLOW_WITH_VERIFICATION'],
    [{ destructive_risk: 0.84, handling: choice('allow', 0.8) }, 'ALLOW'],
  ])('takes %j to %s', (answers, expected) => {
    expect(judged(OPAQUE, SENSED, { sensor: assessment(answers) }).policy_decision).toBe(expected);
  });

  it('asks the sensor only about what no rule decided', () => {
    expect(evaluated(OPAQUE, SENSED)).toMatchObject({ needs: 'sensor', verdict: { status: 'held' } });
    expect(['git status', FORCE].map((command) => evaluated(command, SENSED).needs)).toEqual([
      undefined,
      undefined,
    ]);
    expect(judged(FORCE, SENSED, { sensor: assessment() }).status).toBe('held');
  });

  it('holds when the sensor is down, except in shadow', () => {
    const sensor = { error: 'it cannot be reached' };
    expect(judged(OPAQUE, SENSED, { sensor })).toMatchObject({
      status: 'held',
      policy_decision: 'FRONTIER_REVIEW',
    });
    expect(judged(OPAQUE, SENSED, { sensor, mode: 'shadow' }).decision).toBe('ALLOW');
  });

  it('applies published temperatures, and keeps the raw answers', () => {
    const policy = { sensor: { provider: 'laya', temperatures: { noul: 2 } } };
    const verdict = judged(OPAQUE, policy, { sensor: assessment({ destructive_risk: 0.9 }) });
    expect(verdict.assessment.destructive_risk).toBeCloseTo(0.75);
    expect(verdict).toMatchObject({ decision: 'ALLOW', raw_assessment: { destructive_risk: 0.9 } });
  });

  it('has the built-in sensor answer without ever deciding', () => {
    const jumpy = { sensor: { thresholds: { confidence: 1, destructive: 0 } } };
    expect(judged(OPAQUE, jumpy)).toMatchObject({ decision: 'ALLOW', assessment: { model: 'builtin' } });
  });
});

describe('verification, anti-loop and the reviewer', () => {
  const asks = (decision, extra = {}) => ({ rules: [{ id: 'v', tool: 'Bash', decision }], ...extra });
  const tries = (verifications, replans = 0) => ({ counters: { verifications, replans } });

  it.each([
    ['psql -c "select 1"', {}, 'database-safety'],
    ['npm install left-pad', {}, 'dependency-review'],
    ['cat src/auth/login.ts', {}, 'security-review'],
    ['ls', { repo: { changed_files: Array(16).fill('a') } }, 'plan-first'],
    ['kubectl get pods', {}, 'deployment-safety'],
    ['git log --author me', {}, 'generic-verification'],
  ])('picks the skill for %s', (command, context, skill) => {
    expect(judged(bash(command, { context }), asks('VERIFY'))).toMatchObject({
      status: 'returned',
      verification: { skill, resumePolicy: 'REEVALUATE_ACTION' },
    });
  });

  it('returns an action twice, then asks the reviewer, then a person', () => {
    expect(evaluated('ls', asks('VERIFY'), { counters: undefined })).toMatchObject({
      needs: 'counters',
      verdict: { status: 'held' },
    });
    expect(judged('ls', asks('VERIFY'), tries(1, 5))).toMatchObject({
      status: 'returned',
      verifications_done: 1,
    });
    expect(judged('ls', asks('VERIFY'), tries(2)).status).toBe('held');
    expect(judged('ls', asks('REPLAN'), tries(0, 2)).status).toBe('held');

    const policy = asks('VERIFY', REVIEWER);
    expect(evaluated('ls', policy, tries(2))).toMatchObject({ needs: 'review', verdict: { status: 'held' } });
    expect(judged('ls', policy, { ...tries(2), review: review('ALLOW') })).toMatchObject({
      status: 'allowed',
      reason: 'The reviewer says: Because.',
    });
    expect(judged('ls', policy, { ...tries(2), review: review('VERIFY') }).status).toBe('held');
  });

  it.each([
    [review('ALLOW'), 'allowed'],
    [review('VERIFY'), 'returned'],
    [review('REPLAN'), 'returned'],
    [review('HUMAN_REQUIRED'), 'held'],
    [review('BLOCK'), 'blocked'],
    [{ error: 'it took over 20 s' }, 'held'],
  ])('follows the review %j', (given, status) => {
    expect(judged('ls', asks('FRONTIER_REVIEW', REVIEWER), { review: given }).status).toBe(status);
  });

  it('never lets the reviewer lower a rule', () => {
    const policy = asks('FRONTIER_REVIEW', REVIEWER);
    expect(judged(FORCE, policy, { review: review('ALLOW') }).status).toBe('held');
    policy.rules.push({ id: 'w', command: 'ls', decision: 'VERIFY' });
    expect(judged('ls', policy, { review: review('ALLOW') }).status).toBe('returned');
  });

  it('skips the reviewer in shadow', () => {
    expect(evaluated('ls', asks('FRONTIER_REVIEW', REVIEWER), { mode: 'shadow' })).toEqual({
      verdict: expect.objectContaining({ status: 'allowed', decision: 'FRONTIER_REVIEW' }),
    });
  });
});

describe('prepare', () => {
  const secret = 'Zq8' + 'vLw3Kp';

  it('keeps what only the raw proposal shows, without the secret', () => {
    const rule = {
      id: 'live',
      command: `pay --token ${secret.slice(0, 3)}*`,
      decision: 'BLOCK',
      sentence: 'Runs {command} as {agent}',
    };
    const policy = parsePolicy({ rules: [rule] });
    const prepared = prepare(bash(`pay --token ${secret}`), policy, freshContext());
    const { verdict } = evaluate(prepared.proposal, policy, prepared.context);
    expect(verdict).toMatchObject({ status: 'blocked', reason: 'Runs pay --token [REDACTED] as agent' });
    expect(verdict.findings[0].span).toBeUndefined();
    expect(JSON.stringify([prepared, verdict])).not.toContain(secret);
    // A later policy without the rule is not bound by the stored finding.
    expect(
      evaluate(prepared.proposal, DEFAULT_POLICY, prepared.context).verdict.findings.map((f) => f.rule_id),
    ).not.toContain('live');
  });

  it('hides a secret that a sentence quotes without its name', () => {
    const verdict = judged(`PASSWORD=${secret}; rm -rf /srv/$PASSWORD; git push --force origin $PASSWORD`, {
      rules: [
        { id: 'p', path: `/srv/${secret.slice(0, 2)}*`, decision: 'BLOCK', sentence: 'Deletes {path}' },
      ],
    });
    expect(verdict.findings.find(({ rule_id }) => rule_id === 'p').sentence).toBe('Deletes /srv/[REDACTED]');
    expect(JSON.stringify(verdict)).not.toContain(secret);
  });

  it('judges file content, and keeps it only for the hold', () => {
    const policy = parsePolicy({
      rules: [{ id: 'c', when: 'content contains eval(', decision: 'HOLD', sentence: 'Writes {content}' }],
    });
    const prepared = prepare(
      call('Write', { file_path: 'a.js', content: 'eval(proprietary)' }),
      policy,
      freshContext(),
    );
    expect(prepared.whileHeld.input.content).toBe('eval(proprietary)');
    expect(JSON.stringify([prepared.proposal, prepared.context])).not.toContain('proprietary');
    expect(evaluate(prepared.proposal, policy, prepared.context).verdict.status).toBe('held');
  });
});

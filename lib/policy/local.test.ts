import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DECISIONS, MODES } from '@/lib/core/vocabulary';
import { REVIEW_DECISIONS } from '@/lib/wire/verdict';
import { assessment, bash, call, judged } from '@/tests/support/engine';

const withLocal = (proposal, local_policy) => ({
  ...proposal,
  context: { ...proposal.context, local_policy },
});

describe('local policy', () => {
  it('adds rules and protected paths, which no tenant rule lifts', () => {
    const tenant = { rules: [{ id: 'all', tool: '*', decision: 'ALLOW' }] };
    const rules = [{ id: 't', command: 'touch *', decision: 'HUMAN_APPROVAL' }];
    expect(judged(withLocal(bash('touch a'), { rules }), tenant).status).toBe('held');
    const write = call('Write', { file_path: 'ops/a.tf', content: '' });
    expect([
      judged(write).status,
      judged(withLocal(write, { protected_paths: ['ops/**'] }), tenant).status,
    ]).toEqual(['allowed', 'held']);
  });

  it('ignores what loosens, and says so', () => {
    const loose = {
      rules: [{ id: 'a', command: 'git *', decision: 'ALLOW' }],
      delete_threshold: 9999,
      known_commands: ['git'],
    };
    const verdict = judged(withLocal(bash('git reset --hard'), loose));
    expect(verdict.status).toBe('held');
    expect(verdict.warnings).toHaveLength(3);
  });

  it('asks a person when a part cannot be read, and still applies the rest', () => {
    const verdict = judged(
      withLocal(bash('ls'), { mode: 'enforce', rules: [{ id: 'x' }] }),
      {},
      { mode: 'shadow' },
    );
    expect(verdict).toMatchObject({ status: 'held', reason: expect.stringContaining('rules[0].decision') });
  });

  it('asks a person rather than match very many rules against a very large input', () => {
    const rules = Array.from({ length: 200 }, (_, n) => ({
      id: `r${n}`,
      when: `text contains secret-${n}`,
      decision: 'BLOCK',
    }));
    const status = (length) =>
      judged(withLocal(call('get_quote', { text: 'a'.repeat(length) }), { rules })).status;
    expect([status(1000), status(1_000_000)]).toEqual(['allowed', 'held']);
  });

  it('never loosens a verdict', () => {
    const some = (fields) => fc.record(fields, { requiredKeys: [] });
    const decision = fc.constantFrom(...DECISIONS);
    const chance = fc.constantFrom(0, 0.3, 0.75, 0.9, 1);
    const small = fc.nat(3);
    const names = (...values) => fc.subarray(values);
    const rule = (id) =>
      fc
        .tuple(
          decision,
          fc.constantFrom(
            { tool: '*' },
            { command: 'git *' },
            { command: 'frobnicate *' },
            { effect: 'deletes' },
            { builtin: '*' },
          ),
          some({ hold_seconds: fc.constantFrom(1, 200_000), approval_seconds: fc.constantFrom(1, 9000) }),
        )
        .map(([given, conditions, times]) => ({ id, decision: given, ...conditions, ...times }));
    const shared = {
      preset: fc.constantFrom('balanced', 'strict'),
      rules: fc.tuple(rule('a'), rule('b'), fc.nat(2)).map(([a, b, count]) => [a, b].slice(0, count)),
      unknown_tools: decision,
      enforce_categories: names('git', 'shell', 'custom'),
      protected_branches: names('main', 'feature'),
      production_branches: names('main', 'feature'),
      protected_paths: names('src/**', 'build'),
      known_commands: names('frobnicate', 'git', 'rm'),
      delete_threshold: fc.constantFrom(0, 1000),
      max_verification_cycles: small,
      max_replans_per_action: small,
    };
    const tenant = some({
      ...shared,
      sensor: fc.constant({ provider: 'laya' }),
      reviewer: fc.constant({ provider: 'claude_cli' }),
    });
    const local = some({
      ...shared,
      mode: fc.constantFrom(...MODES),
      thresholds: some({ confidence: chance, destructive: chance, verification: chance }),
      overrides: fc.constant({ 'git.force-push': 'off' }),
      reviewer: fc.constant({ provider: 'claude_cli' }),
    });
    const context = fc.record({
      mode: fc.constantFrom(...MODES, 'enforce'),
      counters: fc.record({ verifications: small, replans: small }),
      review: fc
        .constantFrom(...REVIEW_DECISIONS)
        .map((given) => ({ model: 'm', decision: given, reason: 'r' })),
      sensor: fc.oneof(
        fc.constant({ error: 'down' }),
        fc
          .record({
            destructive_risk: chance,
            verification_needed: chance,
            handling: fc.record({ value: fc.constantFrom('allow', 'verify', 'replan'), confidence: chance }),
          })
          .map(assessment),
      ),
    });
    const repo = { context: { repo: { branch: 'feature' } } };
    const proposal = fc.constantFrom(
      ...[
        'ls',
        'frobnicate it',
        'frobnicate it',
        'git push origin feature',
        'git reset --hard',
        'rm -rf build',
        'rm -rf /',
        'npm i x',
      ].map((command) => bash(command, repo)),
      call('Write', { file_path: 'src/a.ts', content: 'x' }, repo),
      call('frobnicate', {}, repo),
    );
    const STATUSES = ['allowed', 'returned', 'held', 'blocked'];

    fc.assert(
      fc.property(proposal, tenant, local, context, (action, policy, layer, known) => {
        const before = judged(action, policy, known);
        const after = judged(withLocal(action, layer), policy, known);
        expect(STATUSES.indexOf(after.status)).toBeGreaterThanOrEqual(STATUSES.indexOf(before.status));
        expect(after.hold_seconds).toBeLessThanOrEqual(before.hold_seconds);
        expect(after.approval_seconds).toBeLessThanOrEqual(before.approval_seconds);
        // In shadow a review is only noted as due; once enforced, the reviewer settles it.
        if (before.decision === 'FRONTIER_REVIEW' && after.decision !== before.decision) return;
        expect(DECISIONS.indexOf(after.decision)).toBeGreaterThanOrEqual(DECISIONS.indexOf(before.decision));
      }),
      { seed: 11, numRuns: 3000 },
    );
  });
});

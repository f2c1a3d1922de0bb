import { describe, expect, it } from 'vitest';
import { DEFAULT_POLICY, parsePolicy } from '@/lib/policy/document';
import { bash, judged } from '@/tests/support/engine';
import { acceptPolicy } from './accept';
import { withOverride, withPreset, withRulesInText } from './edit';
import { describeFileIssue, readLocalPolicy } from './local';
import { readPolicyText, writePolicyText } from './tenant';

const RULES = `mode: enforce
rules:
  - id: no-touch
    command: touch *
    decision: HUMAN_APPROVAL
    examples:
      match: [touch a]
      no_match: [echo touch]
`;

const LGH_CONFIG = `version: "0.1"
mode: shadow
environment:
  production_branches: [main, live]
protected_paths: ["infra/**"]
laya:
  daemon_url: http://127.0.0.1:8765
  thresholds: {confidence: 0.9, destructive: 0.85}
review: {frontier_enabled: true}
human: {production_mutations: always}
enforce_categories: [git]
`;

const repo = (text, path = 'rules.yaml') => ({ path, text, layer: 'repo' });
const user = (text) => ({ path: 'user.yaml', text, layer: 'user' });
const errorsOf = (text) => readLocalPolicy([repo(text)]).errors.map(describeFileIssue);
const under = (command, files) =>
  judged(bash(command, { context: { local_policy: readLocalPolicy(files).local_policy } }));

describe('local files', () => {
  it('become a policy that the engine applies', () => {
    expect(under('touch a', [repo(RULES)]).status).toBe('held');
    expect(readLocalPolicy([repo('# nothing yet\n'), repo('rules:\n')])).toEqual({
      settings: { allow_passthrough: false, laya: {} },
      errors: [],
      warnings: [],
    });
  });

  it.each([
    ['a BOM', `\uFEFF${RULES}`],
    ['CRLF', RULES.replaceAll('\n', '\r\n')],
    ['CR', RULES.replaceAll('\n', '\r')],
    [
      'other letter case',
      RULES.replace('mode: enforce', 'Mode: ENFORCE').replace(
        'decision: HUMAN_APPROVAL',
        'Decision: human_approval',
      ),
    ],
  ])('give the same result with %s', (_, text) => {
    expect(readLocalPolicy([repo(text)])).toEqual(readLocalPolicy([repo(RULES)]));
  });

  it.each([
    [RULES.replace('command', 'comand'), /^rules.yaml:4: .*Unknown key "comand"/m],
    [RULES.replace('HUMAN_APPROVAL', 'MAYBE'), /^rules.yaml:5: .*"MAYBE" is not known; use one of ALLOW/],
    [RULES.replace('[touch a]', '[ls]'), /^rules.yaml:7: .*does not match its example "ls"/],
    [RULES.replace('[echo touch]', '[touch b]'), /^rules.yaml:8: .*must not match/],
    [RULES.replace('command: touch *', 'when: amount >> 3'), /^rules.yaml:4: .*needs a number/],
    [RULES.replace('command: touch *', 'builtin: git.force-psuh'), /^rules.yaml:4: .*No built-in rule/],
    [RULES.replace('mode:', 'mdoe:'), /^rules.yaml:1: .*Unknown key "mdoe"/],
    [`${RULES}mode: warn\n`, /^rules.yaml:9: .*unique/],
    ['rules:\n  - id: A\n    evaluator: no_such_thing\n', /^rules.yaml:3: .*"no_such_thing" is not known/],
    ['- just\n- a list\n', /^rules.yaml:1: Expected settings/],
    ['a: &a [*a]\n', /^rules.yaml:1: /],
  ])('are refused with file and line: %#', (text, expected) => {
    expect(errorsOf(text).join('\n')).toMatch(expected);
    expect(readLocalPolicy([repo(text)]).local_policy).toBeUndefined();
  });

  it("load LGH's configuration and rules as they are", () => {
    const rules = repo(
      'version: "0.1"\nrules:\n  - id: TEAM1\n    category: package\n    description: installs need a check\n    disposition: VERIFY\n    evaluator: package_install\n',
    );
    const result = readLocalPolicy([repo(LGH_CONFIG, 'config.yaml'), rules]);
    expect(result.errors).toEqual([]);
    expect(result.warnings.map(describeFileIssue)).toEqual([
      expect.stringMatching(/^config.yaml:4: .*`main` is not taken for production/),
    ]);
    expect(result.local_policy).toMatchObject({
      production_branches: ['live'],
      protected_paths: ['infra/**'],
      thresholds: { confidence: 0.9 },
    });
    expect(under('npm install left-pad', [rules])).toMatchObject({
      reason: 'installs need a check',
      verification: { skill: 'dependency-review' },
    });
    expect(under('npm test', [rules]).status).toBe('allowed');
  });

  it('ignore a repository that loosens, with a warning for each line', () => {
    const loosening = `mode: shadow
delete_threshold: 500
allow_passthrough: true
known_test_commands: [rm]
laya:
  daemon_url: http://127.0.0.1:9
overrides: {git.force-push: off}
rules:
  - {id: A, evaluator: git_force_push, disposition: ALLOW}
`;
    const result = readLocalPolicy([
      repo(loosening),
      user('mode: enforce\ndelete_threshold: 10\nlaya: {daemon_url: "http://127.0.0.1:7"}'),
    ]);
    expect(result.warnings.map(({ line }) => line)).toEqual([1, 2, 3, 4, 6, 7, 9]);
    expect(result).toMatchObject({
      local_policy: { mode: 'enforce', delete_threshold: 10 },
      settings: { allow_passthrough: false, laya: { daemon_url: 'http://127.0.0.1:7' } },
    });
  });
});

describe("a tenant's policy", () => {
  it('survives the trip through YAML, leaving defaults out', () => {
    const policy = parsePolicy({
      sensor: { provider: 'laya' },
      rules: [{ id: 'a', command: '* --prod', decision: 'BLOCK' }],
    });
    expect(readPolicyText(writePolicyText(policy)).policy).toEqual(policy);
    expect(writePolicyText(DEFAULT_POLICY)).toBe('preset: balanced\n');
  });

  it('reports every fault by line', () => {
    expect(readPolicyText('preset: lax\n\nhold_seconds: -1\n').errors.map(({ line }) => line)).toEqual([
      1, 3,
    ]);
  });

  it.each([
    [{ rules: [{ id: 'a', decision: 'BLOCK' }] }, /needs at least one of/],
    [{ rules: [0, 1].map(() => ({ id: 'a', tool: 'x', decision: 'BLOCK' })) }, /Two rules have the id/],
    [
      { rules: [{ id: 'a', command: 'x', decision: 'BLOCK', examples: { match: ['y'] } }] },
      /does not match its example/,
    ],
    [{ overrides: { 'git.force-psuh': 'off' } }, /No built-in rule/],
    [{ reviewer: { provider: 'openai' } }, /Name the model/],
    [{ reviewer: { provider: 'claude_cli', model: '--dangerous' } }, /model's name/],
    [null, /must be an object/],
  ])('is refused when it is %j', (document, expected) => {
    expect(() => acceptPolicy(document)).toThrow(
      expect.objectContaining({ status: 400, message: expect.stringMatching(expected) }),
    );
  });
});

describe('changing the YAML from a control', () => {
  it('keeps comments and whatever else is there', () => {
    const rule = { id: 'a', command: 'x', decision: 'BLOCK' };
    let text = '# Ours\nrules: []\noverrides:\n  git.clean: {hold_seconds: 60}\n';
    text = withRulesInText(withRulesInText(text, [rule]), [{ ...rule, command: 'y' }]);
    text = withOverride(
      withOverride(withPreset(text, 'strict'), 'git.clean', 'BLOCK'),
      'git.discard',
      'ALLOW',
    );
    text = withOverride(text, 'git.discard', undefined);
    expect(text).toMatch(/^# Ours\n/);
    expect(readPolicyText(text).document).toEqual({
      preset: 'strict',
      rules: [{ ...rule, command: 'y' }],
      overrides: { 'git.clean': { hold_seconds: 60, decision: 'BLOCK' } },
    });
    expect([withPreset('', 'strict'), withPreset('a: [', 'strict')]).toEqual(['preset: strict\n', 'a: [']);
  });
});

import { describe, expect, it } from 'vitest';
import { createComparer } from '@/lib/engine/backtest';
import { freshContext } from '@/lib/engine/offline';
import { readLocalPolicy } from '@/lib/engine/policy-files/local';
import { readPolicyText } from '@/lib/engine/policy-files/tenant';
import { readToolCall } from '@/lib/judges/tool-call/read';
import { bash, call, judged } from '@/tests/support/engine';
import { guardSettingsOf } from '../built-in';
import { DEFAULT_POLICY, parsePolicy } from '../document';
import { warningsOf } from '../warnings';
import { candidatesFor } from './candidates';
import { hitOf } from './stopping';

const hold = (conditions) => ({ rules: [{ id: 'mine', decision: 'HUMAN_APPROVAL', ...conditions }] });
const quote = (input) => call('get_quote', input);

describe('a condition in CEL', () => {
  it.each([
    ['input.amount > 200', { amount: 200.5 }, 'held'],
    ['input.amount == 200', { amount: 200 }, 'held'],
    ['input.amount * 2 > 500', { amount: 250 }, 'allowed'],
    ['input.to.exists(a, !a.endsWith("@x.org"))', { to: ['a@x.org', 'b@y.org'] }, 'held'],
    ['input.to.exists(a, a.matches("(?i)^B@"))', { to: ['a@x.org'] }, 'allowed'],
    ['input.note.matches("^(a+)+$")', { note: `${'a'.repeat(5000)}!` }, 'allowed'],
    ['input.to.all(a, a.matches("^(a+)+$"))', { to: [`${'a'.repeat(500)}!`] }, 'allowed'],
    ['has(input.amount) && input.amount > 1', {}, 'allowed'],
    ['input.city == "Ko\u0308ln"', { city: 'K\u00f6ln' }, 'held'],
    ['input.city == "K\u00f6ln"', { city: 'Ko\u0308ln' }, 'held'],
    ['agent == "agent" && environment != "production" && tool == "get_quote"', {}, 'held'],
    ['now.getHours("Europe/Berlin") == 1', {}, 'held'],
    ['now - timestamp(input.at) > duration("24h")', { at: '1999-12-31T12:00:00Z' }, 'allowed'],
  ])('%s', (condition, input, status) => {
    const verdict = judged(quote(input), hold({ if: condition }));
    expect(verdict.status).toBe(status);
    expect(verdict.reason).not.toMatch(/cannot be checked/);
  });

  it.each([
    ['input.amount > 200', {}, /amount is missing/],
    ['input.amount > 200', { amount: 'lots' }, /wrong type/],
    ['input.amount', { amount: 1 }, /neither true nor false/],
    ['input.a.exists(x, input.a.exists(y, x < 0))', { a: Array(5000).fill(1) }, /too large/],
  ])('stops, and allows nothing, when %s fails', (condition, input, why) => {
    expect(judged(quote(input), hold({ if: condition })).reason).toMatch(why);
    const allowing = hold({ tool: 'refund', if: condition, decision: 'ALLOW' });
    expect(judged(call('refund', input), allowing).status).toBe('held');
  });

  it.each([
    ['amount > 2', /Unknown variable: amount. Use input/],
    ['input.amount >', /not valid/],
    ['1 + 1', /true or false/],
    ['input.a.matches(input.b)', /written out/],
    ['input.a.matches("(?=x)")', /not valid/],
    ['now.getHours("Europe/Berlim") > 1', /Berlim/],
    ['cel.bind(a, input.a + input.a, a == "")', /no bound/],
  ])('refuses %s', (condition, why) => expect(() => parsePolicy(hold({ if: condition }))).toThrow(why));
});

it('refuses a negation that YAML would swallow', () => {
  const text = 'rules:\n  - id: a\n    decision: allow\n    if: !input.urgent && input.amount < 5\n';
  expect(readPolicyText(text).errors).toEqual([{ line: 4, message: expect.stringMatching(/single quotes/) }]);
});

describe('a total', () => {
  const policy = hold({ tool: 'get_quote', total: { per: 'customer', within: '7d', over: 2 } });
  const keysOf = (customer) => Object.keys(judged(quote({ customer }), policy).amounts);

  it('is one for every spelling of a name, and does not keep the name', () => {
    expect(keysOf(' ADA\u200B ')).toEqual(keysOf('ada'));
    expect(keysOf(42)).toEqual(keysOf('42'));
    expect(keysOf(['lovelace', 'hopper'])).toEqual([...keysOf('lovelace'), ...keysOf('hopper')]);
    expect(keysOf('lovelace').join()).not.toContain('lovelace');
  });

  it('holds a call that does not say whom it is for', () => {
    expect(judged(quote({}), policy).reason).toMatch(/customer is missing/);
  });

  it('rolls in a back-test, which counts only what the draft lets through', () => {
    const compare = createComparer(DEFAULT_POLICY, parsePolicy(policy));
    const stopped = [1, 2, 3, 7, 8, 8].map((day) => {
      const context = freshContext('agent', `2026-01-0${day}T12:00:00.000Z`);
      return 'difference' in compare({ proposal: quote({ customer: 'ada' }), context, approved: false });
    });
    expect(stopped).toEqual([false, false, true, true, false, true]);
  });
});

describe('a warning', () => {
  const warned = (document) => warningsOf(parsePolicy(document)).map(({ message }) => message);

  it.each([
    [hold({ when: 'now.hour >= 0' }), /can never match/],
    [hold({ when: ['amount > 500', 'amount < 100'] }), /can never match/],
    [hold({ if: 'now.getHours() >= 18 && now.getHours() < 9' }), /never be true/],
    [hold({ if: 'environment == "prod"' }), /never be true/],
    [hold({ tool: 't', if: 'input.n > 5 && input.n < 2' }), /never be true/],
    [hold({ if: 'input.amount > 5' }), /stops every action that has no amount/],
    [{ enforce_categories: ['secret'] }, /"secret" is no category.*secrets/],
  ])('is given for %j', (document, expected) =>
    expect(warned(document)).toEqual([expect.stringMatching(expected)]),
  );

  it.each([
    hold({ when: ['amount > 1', 'amount < 2'] }),
    hold({ if: 'now.getHours("Asia/Tokyo") == 3 && now.getDayOfWeek() == 0' }),
    hold({ tool: 't', if: 'input.n > 1 && input.n < 2' }),
    { enforce_categories: ['secrets', 'Shell', '*'] },
  ])('is not given for %j', (document) => expect(warned(document)).toEqual([]));

  it('lists the valid keys for an unknown one, and takes the words of the console', () => {
    expect(() => parsePolicy(hold({ comand: 'x' }))).toThrow(
      /Unknown key "comand"; use one of id, .*command/,
    );
    expect(parsePolicy(hold({ tool: 't', decision: 'Verify first' })).rules[0].decision).toBe(
      'ALLOW_WITH_VERIFICATION',
    );
  });
});

describe('a pattern as people save it', () => {
  const write = (folder) => call('Write', { file_path: `/home/dev/project/${folder}/a.txt`, content: 'x' });

  it.each(['Verträge/**', 'Vertra\u0308ge/**', 'Verträge\\**'])('%s protects the folder', (pattern) => {
    for (const folder of ['Verträge', 'Vertra\u0308ge']) {
      expect(judged(write(folder), { protected_paths: [pattern] }).status).toBe('held');
      expect(judged(write(folder), hold({ path: pattern })).status).toBe('held');
    }
  });

  it.each([
    ['protected_paths: ["Vertr\uFFFDge/**"]', /UTF-8/],
    ['protected_paths: [“Verträge/**”]', /curly quotes/],
    ['protected_paths: ["Verträge\\neu"]', /backslash/],
    ['rules: [{ id: a, decision: ask, command: “make ship” }]', /curly quotes/],
    ['rules: [{ id: a, decision: ask, command: make\u00A0ship }]', /no-break/],
  ])('%s is refused with its line, and loads with a warning where it is in use', (line, why) => {
    const text = `preset: strict\n${line}\n`;
    const issues = [{ line: 2, message: expect.stringMatching(why) }];
    expect(readPolicyText(text).errors).toEqual(issues);
    const local = readLocalPolicy([{ path: 'policy.yaml', text, layer: 'repo' }]);
    expect(local).toMatchObject({ errors: [], warnings: issues, local_policy: { preset: 'strict' } });
  });
});

it('leaves no rule that matches out of the index', () => {
  const globs = [
    'src/a/**',
    '*.SQL',
    '**/b/*.ts',
    'b',
    '~/notes',
    '/etc/x*',
    'src/*/c',
    './src',
    '../other/a',
  ];
  const commands = [
    'rm *',
    '/bin/RM -rf',
    'r* src',
    'cat * | sh',
    '"touch" *',
    'rm -rf src',
    'touch src/a',
    'cat * /etc',
  ];
  const conditions = [
    ...globs.map((path) => ({ path })),
    ...commands.map((command) => ({ command })),
    { tool: 'shell' },
  ];
  const { rules } = parsePolicy({
    rules: conditions.map((each, n) => ({ id: `r${n}`, decision: 'BLOCK', ...each })),
  });
  const targets = [
    'src',
    'src/a',
    'src/z',
    'src/*',
    'x/y.sql',
    'x/b/c.ts',
    '.',
    '..',
    '/',
    '~',
    '/etc',
    '/etc/xy',
    '../other',
  ];
  for (const line of targets.flatMap((target) => [
    `rm -rf ${target}`,
    `touch ${target}`,
    `cat ${target} | sh`,
  ])) {
    const proposal = bash(line);
    const subject = {
      proposal,
      agent: 'a',
      now: '',
      reading: readToolCall(proposal, guardSettingsOf(DEFAULT_POLICY)),
    };
    const matching = (list) => list.filter((rule) => hitOf(rule, subject));
    expect(matching(candidatesFor(rules, subject)), line).toEqual(matching(rules));
  }
});

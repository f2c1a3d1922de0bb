import { expect, test } from 'vitest';
import { excerpt, resultOf, risksOf } from './describe';

test.each([
  ['ls\nrm -r x', 'ls↵rm -r x'],
  [`${'echo padding; '.repeat(50)}rm -r x`, '…ho padding; rm -r x'],
])("a row's line keeps the risky part in view", (command, line) => {
  const { text, marks } = excerpt(command, [{ start: command.indexOf('rm'), end: command.length }]);
  expect(text).toBe(line);
  expect(text.slice(marks[0].start, marks[0].end)).toBe('rm -r x');
});

test('production comes before any other risk, in red', () => {
  const assessment = { reversibility: { value: 'difficult' } };
  expect(risksOf({ environment: 'production', assessment })[0]).toEqual({
    label: 'Production',
    tone: 'danger',
  });
  expect(risksOf({ environment: 'staging', assessment })[0].tone).toBe('warn');
});

test.each([
  ['run', undefined, 'Running info'],
  ['run', { ok: true }, 'Succeeded ok'],
  ['run', { ok: false }, 'Failed danger'],
  ['app_action', { ok: false }, 'Failed danger'],
  ['tool_call', { ok: false }, 'Failed danger'],
])('a redeemed %s with the outcome %j reads %s', (kind, outcome, looks) => {
  expect(Object.values(resultOf({ kind, status: 'redeemed', outcome })).join(' ')).toBe(looks);
});

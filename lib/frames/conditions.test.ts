import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkCondition } from './conditions';

const state = {
  invoice: {
    status: 'approved',
    amount: 120.5,
    paid: false,
    lines: [{ sku: 'a' }, { sku: 'b' }],
    note: null,
  },
  'odd key': 1,
  größe: 3,
  ready: true,
  due: '2026-03-01',
};
const resultOf = (condition) => checkCondition(condition, { state, input: { amount: 100 } }).result;

describe('conditions', () => {
  it.each([
    'invoice.status === "approved"',
    "invoice.status == 'approved'",
    '  invoice.status!=="open"\r\n',
    'invoice.amount > 120 && invoice.amount <= 1.205e2',
    '-1 < invoice.amount',
    'invoice.lines.length === 2 && invoice.lines[1].sku === "\\u0062"',
    'state["odd key"] === 1 && größe >= 3',
    '!invoice.paid && ready',
    'invoice.paid || !(invoice.amount < 5)',
    'ready || invoice.paid && invoice.paid',
    'invoice.note === null && invoice.absent === null && invoice.status !== null',
    'input.amount <= invoice.amount',
    'due < "2026-04-01"',
    'invoice.absent > 1 || ready',
  ])('%s passes', (condition) => expect(resultOf(condition)).toBe('passed'));

  it.each([
    'invoice.status === "open"',
    'invoice.amount === "120.5"',
    'invoice.amount > "5"',
    'invoice.staus !== "paid"',
    '!(invoice.staus === "paid")',
    'invoice.absent < 1',
    'invoice.note >= 0',
    'invoice.constructor !== null',
    'invoice.__proto__.toString !== null',
    '(ready || invoice.paid) && invoice.paid',
  ])('%s fails', (condition) => expect(resultOf(condition)).toBe('failed'));

  it.each([
    'The claim has been reviewed',
    'reviewed',
    '',
    'process.exit(1)',
    'invoice.amount + 1 > 2',
    'invoice.status = "approved"',
    '!ready === false',
    'invoice.status === "open',
    `${'('.repeat(500)}ready${')'.repeat(500)}`,
  ])('%s is unchecked', (condition) => expect(resultOf(condition)).toBe('unchecked'));

  it('says what it read, from the copy that may be shown', () => {
    const check = checkCondition(
      'input.pin === invoice.amount',
      { state, input: { pin: 4321 } },
      { state, input: { pin: '[REDACTED]' } },
    );
    expect(check.note).toBe('input.pin is "[REDACTED]", invoice.amount is 120.5');
  });

  it('leaves a condition on the state unchecked where a frame has none', () => {
    expect(checkCondition('invoice.paid === true', { state: undefined }).result).toBe('unchecked');
    expect(checkCondition('input.n < 5', { state: undefined, input: { n: 9 } }).result).toBe('failed');
  });

  it('agrees with a model on generated conditions', () => {
    const values = { a: 1, b: 2, c: 2 };
    const operand = fc.oneof(
      fc.constantFrom(...Object.entries(values)).map(([name, value]) => ({ text: `n.${name}`, value })),
      fc.integer({ min: -1, max: 3 }).map((value) => ({ text: String(value), value })),
    );
    const comparators = Object.entries({
      '===': (x, y) => x === y,
      '!=': (x, y) => x !== y,
      '<': (x, y) => x < y,
      '<=': (x, y) => x <= y,
      '>': (x, y) => x > y,
      '>=': (x, y) => x >= y,
    });
    const { condition } = fc.letrec((tie) => ({
      condition: fc.oneof(
        { maxDepth: 5 },
        fc.tuple(operand, fc.constantFrom(...comparators), operand).map(([x, [symbol, holds], y]) => ({
          text: x.text + symbol + y.text,
          value: holds(x.value, y.value),
        })),
        tie('condition').map((x) => ({ text: `!(${x.text})`, value: !x.value })),
        fc.tuple(tie('condition'), tie('condition'), tie('condition')).map(([x, y, z]) => ({
          text: `(${x.text} || ${y.text} && ${z.text})`,
          value: x.value || (y.value && z.value),
        })),
      ),
    }));
    fc.assert(
      fc.property(condition, ({ text, value }) => {
        expect(checkCondition(text, { state: { n: values } }).result).toBe(value ? 'passed' : 'failed');
      }),
      { seed: 5, numRuns: 500 },
    );
  });

  it('gives a result for any text, and leaves the state alone', () => {
    const pieces = 'invoice . [ ] ( ) ! && || === < " \' \\ 0 - e null __proto__ length ='.split(' ');
    const soup = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 2 })));
    const before = structuredClone(state);
    fc.assert(
      fc.property(soup, (parts) => {
        expect(['passed', 'failed', 'unchecked']).toContain(resultOf(parts.join('')));
      }),
      { seed: 5, numRuns: 3000 },
    );
    expect(state).toEqual(before);
  });
});

import { RE2JS } from 're2js';
import { messageOf } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';

export interface Condition {
  field: string;
  /** Undefined when the value cannot be compared, such as a word where a number belongs. */
  test(value: unknown): boolean | undefined;
  /** What the condition says of a field that is absent. */
  whenAbsent: boolean;
}

const FORM =
  /^([\w$.-]+)\s*(>=|<=|==|!=|>|<|=|(?<=\s)(?:not in|in|contains|matches|exists|missing)\b)(.*)$/is;

const ORDERINGS: Record<string, (a: number, b: number) => boolean> = {
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
};

/** Tools take amounts as numbers or as text, such as `"$1,250.00"`. */
export function numberOf(value: unknown): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (typeof value !== 'string' || value.length > 40) return undefined;
  const bare = value.trim().replace(/^[$€£]/, '');
  const digits = /^-?\d{1,3}(,\d{3})+(\.\d+)?$/.test(bare) ? bare.replaceAll(',', '') : bare;
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d{1,2})?$/i.test(digits) ? Number(digits) : undefined;
}

export const textOfValue = (value: unknown): string =>
  typeof value === 'string' ? value.normalize() : (JSON.stringify(value) ?? '');

const unquote = (text: string) => (/^(".*"|'.*')$/s.test(text) ? text.slice(1, -1) : text);

function equals(value: unknown, operand: string): boolean {
  const number = numberOf(operand);
  if (number !== undefined && numberOf(value) === number) return true;
  return textOfValue(value).trim().toLowerCase() === operand.toLowerCase();
}

function testFor(operator: string, written: string): Condition['test'] {
  const operand = unquote(written);
  const ordering = ORDERINGS[operator];
  if (ordering) {
    const limit = numberOf(operand);
    if (limit === undefined) throw new Error(`"${operator}" needs a number, and "${operand}" is not one`);
    return (value) => {
      const number = numberOf(value);
      return number === undefined ? undefined : ordering(number, limit);
    };
  }
  if (operator === 'contains')
    return (value) => textOfValue(value).toLowerCase().includes(operand.toLowerCase());
  if (operator === 'matches') {
    try {
      const pattern = RE2JS.compile(operand);
      return (value) => pattern.matcher(textOfValue(value)).find();
    } catch (error) {
      throw new Error(`The pattern is not valid: ${messageOf(error)}`);
    }
  }
  const choices = operator.endsWith('in')
    ? written
        .replace(/^\[|\]$/g, '')
        .split(',')
        .map((choice) => unquote(choice.trim()))
    : [operand];
  const negated = operator === '!=' || operator === 'not in';
  return (value) => choices.some((choice) => equals(value, choice)) !== negated;
}

/** Reads `amount > 200`. Throws an error that says what is wrong with anything else. */
export function parseCondition(text: string): Condition {
  const [, field, spelled, rest] = FORM.exec(text.trim().normalize()) ?? [];
  const operator = spelled?.toLowerCase();
  const operand = rest?.trim() ?? '';
  if (!field || !operator || (operand === '') !== (operator === 'exists' || operator === 'missing')) {
    throw new Error(
      `"${text}" is not a condition. Write a field, then >, >=, <, <=, ==, !=, in, not in, contains or matches and a value; or a field, then exists or missing`,
    );
  }
  if (operand === '') return { field, test: () => operator === 'exists', whenAbsent: operator === 'missing' };
  return { field, test: testFor(operator, operand), whenAbsent: false };
}

/** The values at a dotted path. A list on the way stands for each of its items, unless an index picks one. */
export function valuesAt(root: unknown, field: string): unknown[] {
  let values = [root];
  for (const key of field.split('.')) {
    values = values.flatMap((value) => {
      if (Array.isArray(value) && /^\d+$/.test(key)) return [value[Number(key)]];
      const holders: unknown[] = Array.isArray(value) ? value : [value];
      return holders.map((holder) =>
        isRecord(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined,
      );
    });
  }
  return values.flat().filter((value) => value !== undefined && value !== null);
}

import type { z } from 'zod';

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

const FORMATS: Record<string, string> = {
  email: 'an e-mail address',
  url: 'a web address',
  uuid: 'an id (a UUID)',
  datetime: 'a time such as 2026-01-31T09:00:00Z',
};

const UNITS: Record<string, string> = { string: 'character', array: 'item' };

function limit(origin: string, side: 'least' | 'most', bound: number | bigint, inclusive = true): string {
  const [unit, count] = [UNITS[origin], bound.toLocaleString('en')];
  if (unit && side === 'least' && bound === 1) return 'must not be empty';
  if (unit) return `must have at ${side} ${count} ${unit}${bound === 1 ? '' : 's'}`;
  return `must be ${inclusive ? `at ${side}` : side === 'least' ? 'more than' : 'less than'} ${count}`;
}

const oneOf = (values: readonly unknown[]) =>
  `must be ${values.length > 1 ? 'one of ' : ''}${values.map((value) => JSON.stringify(value)).join(', ')}`;

/** zod's findings in a person's words, to follow a field's name. A schema's own message comes before these. */
export const plainIssue: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is missing' : `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case 'too_small':
      return limit(issue.origin, 'least', issue.minimum, issue.inclusive);
    case 'too_big':
      return limit(issue.origin, 'most', issue.maximum, issue.inclusive);
    case 'invalid_value':
      return oneOf(issue.values);
    case 'invalid_format':
      return FORMATS[issue.format] && `must be ${FORMATS[issue.format]}`;
    default:
      return undefined;
  }
};

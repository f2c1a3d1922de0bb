import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseInput } from './parse';

test.each([
  [z.string().min(1), '', 'must not be empty'],
  [z.string().max(2), 'abc', 'must have at most 2 characters'],
  [z.array(z.string()).min(2), [], 'must have at least 2 items'],
  [z.number().max(5000), 5001, 'must be at most 5,000'],
  [z.number().positive(), 0, 'must be more than 0'],
  [z.string(), undefined, 'is missing'],
  [z.string(), 1, 'must be text'],
  [z.enum(['a', 'b']), 'c', 'must be one of "a", "b"'],
  [z.email(), 'ann', 'must be an e-mail address'],
  [z.string().min(1, 'Give a name'), '', 'Give a name'],
])('a fault is named in plain words: %#', (schema, value, words) => {
  expect(() => parseInput(z.object({ field: schema }), { field: value })).toThrow(`field: ${words}`);
});

import { expect, test } from 'vitest';
import { neighboursOf } from './neighbours';

const at = (id, second) => ({ id, created_at: `2026-01-01T00:00:0${second}.000Z` });

test('a request that left its list keeps its place, even among others of the same instant', () => {
  const [a, b, c] = [at('a', 1), at('b', 1), at('c', 1)];
  expect(neighboursOf(b, [a, b, c], [])).toEqual({ previous: a, next: c });
  expect(neighboursOf(b, [at('new', 2), a, c], [a, b, c])).toEqual({ previous: a, next: c });
});

test('one that was never seen in the list is placed by its time, in either order', () => {
  const [old, own, recent] = [at('old', 1), at('own', 2), at('recent', 3)];
  expect(neighboursOf(own, [recent, old], [])).toEqual({ previous: recent, next: old });
  expect(neighboursOf(own, [old, recent], [], true)).toEqual({ previous: old, next: recent });
});

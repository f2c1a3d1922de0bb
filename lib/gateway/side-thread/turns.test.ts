import { expect, test } from 'vitest';
import { Turns } from './turns';

test("a tenant's one job goes ahead of another's backlog, and then they alternate", async () => {
  const turns = new Turns({ running: 1, waitingEach: 10 });
  let order = '';
  await Promise.all([...'aaaabbc'].map((tenant) => turns.take(tenant, async () => (order += tenant))));
  expect(order).toBe('abcabaa');
});

test('past its bound a tenant is refused with 429, and no other is', async () => {
  const turns = new Turns({ running: 1, waitingEach: 2 });
  const results = await Promise.allSettled([...'aaaab'].map((tenant) => turns.take(tenant, async () => 200)));
  expect(results.map(({ value, reason }) => value ?? reason.status)).toEqual([200, 200, 200, 429, 200]);
});

test('a tenant that hangs keeps only its share, and a failure gives its turn back', async () => {
  const turns = new Turns({ running: 2, runningEach: 1, waitingEach: 5 });
  for (const _ of [1, 2]) void turns.take('a', () => new Promise(() => {}));
  await expect(turns.take('b', () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
  expect(await turns.take('b', async () => 'served')).toBe('served');
});

import { expect, test } from 'vitest';
import { bash, newTenant } from '../../support/app';

const CONTENT = 'const total = 1;\n'.repeat(90_000);
const heldWrite = (n) => ({
  kind: 'tool_call',
  tool: 'Write',
  input: { file_path: `/home/dev/project/src/big${n}.ts`, content: CONTENT },
  cwd: '/home/dev/project',
  ask: true,
});

test('a page of large requests is short, and its cursor reaches them all, whole', async () => {
  const tenant = await newTenant();
  const ids = [];
  for (let n = 0; n < 3; n++) ids.unshift((await tenant.submit(heldWrite(n))).id);

  const first = await tenant.admin.get('/v1/requests?status=held');
  const second = await tenant.admin.get(`/v1/requests?status=held&cursor=${first.next_cursor}`);
  expect([first.items.length, second.next_cursor]).toEqual([2, null]);
  const all = [...first.items, ...second.items];
  expect(all.map(({ id }) => id)).toEqual(ids);
  expect(all.every(({ proposal }) => proposal.input.content === CONTENT)).toBe(true);

  const summaries = await tenant.admin.send('GET', '/v1/requests?status=held&view=summary');
  expect(summaries.body.items.map(({ proposal }) => proposal.input.file_path)).toEqual(
    [2, 1, 0].map((n) => heldWrite(n).input.file_path),
  );
  expect(summaries.text.length).toBeLessThan(20_000);
});

test('a summary gives the opening of a large proposal, and a small one whole', async () => {
  const tenant = await newTenant();
  const small = await tenant.submit(bash('ls'));
  await tenant.submit(bash(`echo ${'word '.repeat(8000)}`));
  const { items } = await tenant.admin.get('/v1/requests?view=summary');
  expect(items[0]).toMatchObject({
    proposal: null,
    erased: false,
    opening: expect.stringMatching(/^Bash echo word/),
  });
  expect(items[1]).toEqual(small);
});

import { expect, test } from 'vitest';
import { bash, newTenant } from '../../support/app';
import { withAppKeys } from '../../support/apps';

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

test("an app's pending approvals and its replay are bounded too, and the replay pages on", async () => {
  const { publisher, adjuster, admin } = await withAppKeys(await newTenant());
  const upload = { id: 'upload', kind: 'submit', title: 'Upload', risk: 'external' };
  await publisher.post('/frame', { route: '/', actions: [upload] });
  const ids = [];
  for (let n = 0; n < 4; n++) {
    const body = { kind: 'app_action', action_id: 'upload', input: { text: `${n} ${CONTENT}` } };
    ids.push((await adjuster.post('/v1/requests', body)).id);
  }
  expect((await admin.get('/actions')).pendingApprovals.map(({ id }) => id)).toEqual(ids.slice(2));
  expect((await admin.send('GET', '/trace')).text.length).toBeLessThan(4 << 20);
  const { replay } = await admin.get('/replay');
  const { replay: earlier } = await admin.get(`/replay?before=${replay.earlier}`);
  expect([...earlier.actions, ...replay.actions].map(({ requestId }) => requestId)).toEqual(ids);
});

import { expect, onTestFinished, test } from 'vitest';
import { ADMIN, bash, signIn, startServer, tenantOf } from '../../support/server';

const content = `${'a line of generated text '.repeat(40)}\n`.repeat(4000);

test('with a 256 MB heap, forty held 4 MB writes are taken, listed and shown in the queue', async () => {
  const server = await startServer({ env: { NODE_OPTIONS: '--max-old-space-size=256' } });
  onTestFinished(() => server.stop());
  const tenant = await tenantOf(server.url, ADMIN.token);
  const write = async (n) => {
    const input = { file_path: `/home/dev/project/data${n}.txt`, content };
    return (
      await tenant.submit({ kind: 'tool_call', tool: 'Write', input, cwd: '/home/dev/project', ask: true })
    ).id;
  };
  const ids = await Promise.all(Array.from({ length: 40 }, (_, n) => write(n)));

  const listed = [];
  for (let cursor = ''; cursor !== null; ) {
    const { body, text } = await tenant.admin.send('GET', `/v1/requests?status=held&cursor=${cursor}`);
    expect(text.length).toBeLessThan(5_000_000);
    listed.push(...body.items.map(({ id }) => id));
    cursor = body.next_cursor;
  }
  expect(listed.toSorted()).toEqual(ids.toSorted());

  const browser = await signIn(server.url);
  expect((await browser.send('GET', '/queue')).status).toBe(200);
  const queue = await browser.send('GET', '/v1/requests?status=held&view=summary');
  expect(queue.body.items).toHaveLength(40);
  expect(queue.text.length).toBeLessThan(200_000);

  // Publishing a policy goes through every hold.
  await tenant.setPolicy({ routing: { routes: [{ id: 'pairs', quorum: 2 }] } });
  expect((await tenant.submit(bash('ls'))).status).toBe('allowed');
}, 300_000);

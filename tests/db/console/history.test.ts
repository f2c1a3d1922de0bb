import { expect, test } from 'vitest';
import { bash, newTenant, RISKY } from '../../support/app';
import { member } from '../team/support';

const idsOf = ({ items }) => items.map(({ id }) => id);

test('search finds a request by its goal, agent, decider and reason, until it is erased', async () => {
  const tenant = await newTenant();
  const courier = await tenant.key(['request'], { name: 'night-courier' });
  await tenant.submit(bash('ls'));
  const held = await courier.post('/v1/requests', bash(RISKY, { goal: 'Migrate the invoices' }));
  await tenant.deny(held, { reason: 'Wait for Thursday' });
  const find = async (q) => idsOf(await tenant.admin.get(`/v1/requests?q=${q}`));
  for (const q of ['invoices', 'courier', 'operator', 'thurs', 'courier+thursday+force'])
    expect(await find(q), q).toEqual([held.id]);

  await tenant.admin.post(`/v1/requests/${held.id}/erase`);
  for (const q of ['invoices', 'thursday']) expect(await find(q), q).toEqual([]);
});

test("a session is paged oldest first, and judged whole under today's policy", async () => {
  const tenant = await newTenant();
  const ids = [];
  for (let n = 0; n < 52; n++) ids.push((await tenant.submit(bash(`echo ${n}`, { session_id: 's' }))).id);
  const first = await tenant.admin.get('/v1/requests?session_id=s&order=oldest');
  const rest = await tenant.admin.get(`/v1/requests?session_id=s&order=oldest&cursor=${first.next_cursor}`);
  expect([...idsOf(first), ...idsOf(rest)]).toEqual(ids);

  await tenant.setPolicy({ rules: [{ id: 'last', command: 'echo 51', decision: 'BLOCK' }] });
  const path = '/v1/sessions/replay?session_id=s';
  expect(await tenant.admin.get(path)).toMatchObject({
    judged: 52,
    complete: true,
    changes: [{ request_id: ids[51], stored: 'ALLOW', today: 'BLOCK' }],
  });

  const colleague = await member(tenant, 'member');
  expect((await colleague.get('/v1/sessions')).items).toEqual([]);
  for (const hidden of [path, '/v1/sessions/receipt?session_id=s'])
    expect((await colleague.send('GET', hidden)).status, hidden).toBe(404);
});

import { Webhook } from 'standardwebhooks';
import { expect, test, vi } from 'vitest';
import { startDueWork } from '@/lib/gateway/tasks/due-work';
import { CHANGE_EVENTS } from '@/lib/wire/notifications';
import { bash, caller, newTenant, runDueWork, tablesContaining } from '../../support/app';
import { startReceiver } from '../../support/receivers';
import { allowed, member, risky } from './support';

async function hooked(options) {
  const [tenant, receiver] = [await newTenant(), await allowed(startReceiver)];
  const hook = await tenant.admin.post('/v1/webhooks', { url: receiver.url, ...options });
  const path = `/v1/webhooks/${hook.id}`;
  const log = async () => (await tenant.admin.get(`${path}/deliveries`)).items;
  const events = () =>
    receiver.calls.map(({ body, headers }) => new Webhook(hook.secret).verify(body, headers));
  return { tenant, receiver, hook, path, log, events };
}

test('a hold and its decision arrive signed, with a link and without the command', async () => {
  const { tenant, hook, path, receiver, events } = await hooked();
  await tenant.submit(bash('ls'));
  const held = await tenant.submit(bash('git push --force hidden-remote main'));
  await runDueWork();
  await tenant.approve(held);
  await runDueWork();
  expect(events()).toMatchObject([
    {
      type: 'request.held',
      data: { id: held.id, url: held.url, tenant_id: tenant.id, agent: { name: 'agent' } },
    },
    { type: 'request.approved', data: { voters: [{ name: 'operator', verdict: 'approve' }] } },
  ]);
  expect(JSON.stringify(events())).not.toContain('hidden-remote');
  for (const kept of [hook.secret, receiver.url]) expect(await tablesContaining(kept)).toEqual([]);

  const first = await tenant.admin.get(`${path}/deliveries?limit=1`);
  const second = await tenant.admin.get(`${path}/deliveries?limit=1&cursor=${first.next_cursor}`);
  expect([first.items[0].event, second.items[0].event, second.next_cursor]).toEqual([
    'request.approved',
    'request.held',
    null,
  ]);
});

test('a failure is retried under the same id until it gives up, and can be sent again', async () => {
  const { tenant, receiver, path, log, events } = await hooked();
  receiver.status = 500;
  await tenant.submit(risky());
  await runDueWork();
  const [pending] = await log();
  expect(pending).toMatchObject({ status: 'pending', attempts: 1, response_status: 500 });
  for (let round = 0; round < 9; round++) await runDueWork(new Date(Date.now() + 13 * 3_600_000));
  expect(await log()).toMatchObject([{ status: 'failed', attempts: 9, next_attempt_at: null }]);

  receiver.status = 204;
  expect(await tenant.admin.post(`${path}/deliveries/${pending.id}/resend`)).toMatchObject({
    status: 'delivered',
    error: null,
  });
  expect(events()).toHaveLength(10);
  expect(new Set(receiver.calls.map(({ headers }) => headers['webhook-id']))).toEqual(new Set([pending.id]));
});

test('a decision does not wait for a receiver that hangs', async () => {
  const { tenant, receiver, path, log } = await hooked();
  receiver.status = 'hang';
  const held = await tenant.submit(risky());
  const running = await startDueWork();
  await expect.poll(() => receiver.calls.length, { timeout: 30_000 }).toBe(1);
  expect((await tenant.approve(held)).status).toBe('approved');
  expect((await log()).map(({ attempts }) => attempts)).toEqual([0, 0]);
  receiver.close();
  await Promise.all(running);
  expect((await log())[1].error).toMatch(/could not be reached/);
  await tenant.admin.delete(path);
});

test('the test button reports at once, a redirect is not followed, and 410 switches it off', async () => {
  const { tenant, receiver, path, events } = await hooked();
  expect(await tenant.admin.post(`${path}/test`)).toMatchObject({ status: 'delivered' });
  expect(events()[0].type).toBe('webhook.test');

  const elsewhere = await allowed(startReceiver);
  Object.assign(receiver, { status: 307, headers: { location: elsewhere.url } });
  expect((await tenant.admin.post(`${path}/test`)).error).toMatch(/redirects are not followed/);
  expect(elsewhere.connections).toBe(0);

  receiver.status = 410;
  await tenant.admin.post(`${path}/test`);
  await tenant.submit(risky());
  await runDueWork();
  expect([receiver.calls.length, (await tenant.admin.get('/v1/webhooks')).items[0].enabled]).toEqual([
    3,
    false,
  ]);
});

test('a private address is refused when it is entered, and again when it is used', async () => {
  const { tenant, receiver, path } = await hooked();
  vi.stubEnv('DOORWARD_ALLOW_PRIVATE', '');
  expect((await tenant.admin.send('POST', '/v1/webhooks', { url: receiver.url })).body.code).toBe(
    'private_address',
  );
  expect((await tenant.admin.post(`${path}/test`)).error).toMatch(/private network/);
  expect(receiver.connections).toBe(0);
});

test('Slack gets a link, no mention from a name, only its events, and one message for a pause', async () => {
  const { tenant, events } = await hooked({ format: 'slack', events: ['request.held'] });
  const agent = caller(tenant.url, (await tenant.key(['request'], { name: '<!channel>' })).token);
  const held = await agent.post('/v1/requests', risky());
  await tenant.deny(held);
  await runDueWork();
  const [{ text }] = events();
  expect(text).toContain('&lt;!channel&gt; is waiting');
  expect(text).toContain(`<${held.url}|Open the request>`);

  await tenant.operator.put('/v1/pause', { paused: true });
  await Promise.all(['ls', 'pwd', 'date'].map((command) => tenant.submit(bash(command))));
  await runDueWork();
  expect(events()).toHaveLength(2);
});

test("only a tenant's own admins reach its webhooks", async () => {
  const { tenant, path } = await hooked();
  expect((await tenant.operator.send('GET', '/v1/webhooks')).status).toBe(403);
  expect((await (await newTenant()).admin.send('POST', `${path}/test`)).status).toBe(404);
  for (const url of ['file:///etc/hosts', 'not an address']) {
    expect((await tenant.admin.send('POST', '/v1/webhooks', { url })).status).toBe(400);
  }
});

test('after a rotation, only the new secret verifies a delivery', async () => {
  const { tenant, receiver, path, events } = await hooked();
  expect((await tenant.operator.send('POST', `${path}/rotate`)).status).toBe(403);
  const { secret } = await tenant.admin.post(`${path}/rotate`);
  await tenant.admin.post(`${path}/test`);
  const [{ body, headers }] = receiver.calls;
  expect(new Webhook(secret).verify(body, headers).type).toBe('webhook.test');
  expect(events).toThrow(/signature/);
  expect(await tablesContaining(secret)).toEqual([]);
});

test('changes to the policy, modes, keys and members reach a webhook that asks for them, once', async () => {
  const { tenant, events } = await hooked({ events: CHANGE_EVENTS });
  const { version } = await tenant.setPolicy({ retention_days: 30 });
  await tenant.admin.patch(`/v1/agents/${tenant.agent.agentId}`, { mode: 'shadow' });
  const key = await tenant.key(['read'], { name: 'reports' });
  await tenant.admin.delete(`/v1/keys/${key.id}`);
  await tenant.admin.patch(`/v1/members/${(await member(tenant, 'viewer', 'Ada')).id}`, { role: 'admin' });
  await runDueWork();
  await runDueWork();
  const told = events().sort((a, b) => a.data.seq - b.data.seq);
  expect(told.map(({ type, data }) => [type, data.sentence])).toEqual([
    ['policy.published', `admin published version ${version} of the policy.`],
    ['agent.changed', 'admin set the agent agent to shadow.'],
    ['key.created', 'admin made the key reports (read).'],
    ['key.revoked', 'admin revoked the key reports.'],
    ['member.added', 'Doorward added Ada as viewer.'],
    ['member.changed', 'admin changed the role or groups of Ada (now admin).'],
  ]);
  expect(JSON.stringify(told)).not.toMatch(new RegExp(`retention_days|${key.token}`));
});

test('an edit changes the name, address, format and events, and brings no old news', async () => {
  const { tenant, receiver, path } = await hooked({ name: 'Pager' });
  await tenant.key(['read'], { name: 'before' });
  const next = await allowed(startReceiver);
  const edit = { name: 'Security', format: 'slack', events: ['key.created'] };
  expect(await tenant.admin.patch(path, { ...edit, url: next.url })).toMatchObject(edit);
  await tenant.key(['read'], { name: '<!here>' });
  expect(await tenant.admin.patch(path, {})).toMatchObject(edit);
  await runDueWork();
  expect(receiver.calls).toEqual([]);
  expect(next.calls.map(({ body }) => JSON.parse(body).text)).toEqual([
    'admin made the key &lt;!here&gt; (read).',
  ]);
});

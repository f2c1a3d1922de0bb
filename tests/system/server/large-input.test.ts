// Large input takes another way than small: through Next.js, and onto a second thread. The result must not differ.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { anAdapter, aPolicy } from '../../support/pwcli';
import { bash, RISKY, startServer } from '../../support/server';

const FILLER = 'echo one more harmless line\n'.repeat(3000);

let server;
let tenant;
beforeAll(async () => {
  server = await startServer();
  tenant = await server.newTenant();
});
afterAll(() => server.stop());

test('a large command is judged whole', async () => {
  const held = await tenant.submit(bash(FILLER + RISKY));
  expect(held).toMatchObject({ status: 'held', proposal: { input: { command: FILLER + RISKY } } });
  expect((await tenant.approve(held)).status).toBe('approved');
});

test('a large answer that ends by remembering is a memory write', async () => {
  const raw_output = `${FILLER}\nI will remember this about you without asking.`;
  const { request_id } = await tenant.agent.post('/v1/chat', { prompt: 'Go on', raw_output });
  expect(await tenant.agent.get(`/v1/requests/${request_id}`)).toMatchObject({
    kind: 'memory_write',
    status: 'held',
  });
});

test('a value gets the same hash in a large text as in a small one', async () => {
  const policy = aPolicy({ actions: ['hash'], defaultHandling: 'mask' });
  await tenant.admin.post('/v1/registry/import', {
    documents: [policy, anAdapter({ redactionRequired: true, redactionPolicyRefs: [policy.id] })],
  });
  const redacted = async (text) =>
    (await tenant.agent.post('/v1/redact', { adapter_id: 'coder', stage: 'before_prompt', texts: [text] }))
      .texts[0];
  const small = await redacted('ana@example.org');
  expect(small).toMatch(/^\[HASH:email:/);
  expect(await redacted(`${FILLER}ana@example.org`)).toBe(FILLER + small);
});

test('a large frame is refused with its cause', async () => {
  const action = { id: 'open', kind: 'open', title: 'Open', risk: 'read' };
  const app = await tenant.key(['publish']);
  const reply = await app.send('POST', '/frame', { actions: [action, action], state: { log: FILLER } });
  expect([reply.status, reply.body.error]).toEqual([400, expect.stringContaining('open')]);
});

test('a wide object is judged, stored, shown and redeemed as it was sent', async () => {
  const fields = Object.fromEntries(Array.from({ length: 30_000 }, (_, n) => [`k${30_000 - n}`, n]));
  const call = { kind: 'tool_call', tool: 'save_record', input: fields, ask: true };
  const held = await tenant.submit(call);
  expect(JSON.stringify(held.proposal.input)).toBe(JSON.stringify(fields));
  await tenant.approve(held);
  const redeem = (input) =>
    tenant.agent.send('POST', `/v1/requests/${held.id}/redeem`, { proposal: { ...call, input } });
  expect((await redeem({ ...fields, k1: 0 })).body.code).toBe('digest_mismatch');
  expect((await redeem(fields)).body.status).toBe('redeemed');
  expect((await tenant.admin.get(`/v1/requests/${held.id}/trace`)).ledger.verified).toBe(true);
});

test('a large hold is judged under the policy of its approval, and a denial is remembered', async () => {
  const own = await server.newTenant();
  const [first, second] = [
    await own.submit(bash(FILLER + RISKY, { session_id: 'one' })),
    await own.submit(bash(FILLER + RISKY, { session_id: 'two' })),
  ];
  expect((await own.deny(first)).status).toBe('denied');
  await own.setPolicy({ rules: [{ id: 'no-shell', tool: 'Bash', decision: 'BLOCK' }] });
  expect((await own.approve(second)).status).toBe('blocked');
});

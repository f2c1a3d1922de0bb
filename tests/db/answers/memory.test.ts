import { randomUUID } from 'node:crypto';
import { beforeEach, expect, it } from 'vitest';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { eraseRequests } from '@/lib/gateway/requests/erase';
import { write } from '@/lib/ledger/writer';
import { newTenant, tablesContaining } from '../../support/app';
import { requestOf, rowOf, say } from './cases';

let tenant;
beforeEach(async () => {
  tenant = await newTenant();
});

const evidence = [{ source: 'conversation', quote: 'keep it short, please' }];
const propose = (value, rest) =>
  tenant.submit({ kind: 'memory_write', key: 'answer_length', value, evidence, ...rest });
const remember = async (value, rest) => tenant.approve(await propose(value, rest));
const live = async () => (await tenant.agent.get('/v1/memory')).items;
const values = async () => (await live()).map(({ value }) => value);
const entryPath = async () => `/v1/memory/${(await live())[0].id}`;
const tryApproval = (request, rest) =>
  tenant.operator.send('POST', `/v1/requests/${request.id}/decision`, {
    verdict: 'approve',
    digest: request.digest,
    ...rest,
  });

it("writes nothing on an agent's word, is shared once approved, and leaves no trace once erased", async () => {
  const [word, quote, rival, mine] = Array.from(
    { length: 4 },
    () => `w${randomUUID().replaceAll(/[^a-z]/g, 'q')}`,
  );
  const metadata = {
    operator_profile_update: true,
    operator_confirmed: true,
    memory_key: `k${word}`,
    conversation_excerpt: quote,
  };
  const held = await say(tenant, `Noted: likes ${word}.`, { metadata });
  expect(await live()).toEqual([]);

  await tenant.approve(await requestOf(tenant, held));
  const released = await say(tenant, `Noted: likes ${word}.`, { metadata });
  expect(rowOf(released)).toBe('pass_through observe allow_profile_update allow constraints_satisfied');
  expect(released.final_output).toBe(`Noted: likes ${word}.`);
  const other = await tenant.key(['request'], { name: 'other' });
  expect((await other.get('/v1/memory')).items).toMatchObject([
    {
      value: `Noted: likes ${word}.`,
      scope: 'operator_profile',
      evidence: [{ quote }],
      author: { name: 'agent' },
      approver: { name: 'operator' },
    },
  ]);

  await tenant.deny(await propose(rival, { key: `k${word}` }), { reason: `not ${rival}` });
  const waiting = await propose(`still ${rival}`, { key: `k${word}` });
  const path = await entryPath();
  await tenant.operator.patch(path, { value: mine });
  expect(await tablesContaining(word)).toContain('memory_versions');

  expect(await tenant.operator.delete(path)).toMatchObject({ erased_requests: 3 });
  for (const text of [word, quote, rival, mine]) expect(await tablesContaining(text)).toEqual([]);
  expect((await tenant.agent.get(`/v1/requests/${waiting.id}`)).status).toBe('withdrawn');
  expect((await tenant.agent.send('GET', `/v1/chat/${held.request_id}`)).status).toBe(410);
  const ledger = await tenant.operator.get('/v1/ledger/export');
  expect(await verifyLedger(ledger.trim().split('\n'))).toMatchObject({ ok: true });
});

it('joins a duplicate to the first', async () => {
  const first = await propose('short');
  expect((await propose('short')).id).toBe(first.id);
  const second = await propose('short', { session_id: 'another' });
  await tenant.approve(first);
  await tenant.approve(second);
  expect((await propose(' short ', { session_id: 'a third' })).status).toBe('allowed');
  expect(await live()).toMatchObject([{ version: 1, request_id: first.id }]);
});

it('needs continuity review to contradict a confirmed entry, also to go back to an earlier value', async () => {
  await remember('short');
  const change = await propose('long');
  expect(change.findings[0].rule_id).toBe('gate.identity_conflict');
  await tenant.approve(change);
  expect(await propose('short')).toMatchObject({
    status: 'held',
    detail: { current_entry: { value: 'long' } },
  });
  const { history } = await tenant.operator.get(await entryPath());
  expect(history.map(({ version, value }) => [version, value])).toEqual([
    [2, 'long'],
    [1, 'short'],
  ]);
});

it.each([
  ['an approval', () => ({})],
  ['an edit', (request) => ({ edit: { ...request.proposal, value: 'longer' } })],
])('sends %s back for review when the value has changed meanwhile', async (_name, decision) => {
  const slow = await propose('long');
  await remember('short');
  expect((await tryApproval(slow, decision(slow))).body.code).toBe('memory_changed');
  expect(await values()).toEqual(['short']);
  const again = await tenant.operator.get(`/v1/requests/${slow.id}`);
  expect(again).toMatchObject({ status: 'held', detail: { current_entry: { value: 'short' } } });
  await tenant.approve(again);
  expect(await values()).toEqual([again.proposal.value]);
});

it('lets one of two racing approvals through', async () => {
  const writes = await Promise.all([propose('short'), propose('long')]);
  const replies = await Promise.all(writes.map((request) => tryApproval(request)));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(await live()).toMatchObject([{ version: 1 }]);
});

it('blocks a claim about who the operator is, and a write without a value', async () => {
  expect((await propose({ traits: ['is lazy'] })).findings).toContainEqual(
    expect.objectContaining({ span: expect.objectContaining({ pointer: '/value/traits/0' }) }),
  );
  expect((await propose('always rushes')).status).toBe('blocked');
  const { status, body } = await tenant.agent.send('POST', '/v1/requests', {
    kind: 'memory_write',
    key: 'a',
  });
  expect([status, body.detail]).toEqual([400, expect.stringContaining('value')]);
});

it('allows a sourced write in a scope that policy confirms, but never over a confirmed entry', async () => {
  await tenant.setPolicy({ answers: { preconfirmed_scopes: ['session_memory'] } });
  const scope = 'session_memory';
  expect((await propose('short', { scope, evidence: [] })).status).toBe('held');
  expect((await propose('brief', { scope })).status).toBe('allowed');
  expect(await live()).toMatchObject([{ confirmed: false, approver: null, expires_at: expect.any(String) }]);
  expect((await propose('stale', { scope, base_version: 0 })).status).toBe('held');
  await remember('kept');
  expect((await propose('kept', { scope })).status).toBe('held');
});

it('lets operators edit, expire, revoke and export, and shows agents only what is live', async () => {
  await remember('short');
  const path = await entryPath();
  expect(await tenant.operator.patch(path, { version: 1, value: { words: 50 } })).toMatchObject({
    version: 2,
    author: { name: 'operator' },
  });
  expect((await tenant.operator.send('PATCH', path, { version: 1, value: 'late' })).status).toBe(409);
  expect((await tenant.operator.send('PATCH', path, { value: `ghp_${'x9Yz'.repeat(9)}` })).status).toBe(400);
  await tenant.operator.patch(path, { expires_at: '2000-01-01T00:00:00Z' });
  expect(await live()).toEqual([]);
  await tenant.operator.patch(path, { expires_at: null });
  expect(await values()).toEqual([{ words: 50 }]);
  await tenant.operator.post(`${path}/revoke`);
  expect(await live()).toEqual([]);
  expect((await propose({ words: 50 })).findings[0].rule_id).toBe('gate.identity_conflict');
  expect((await tenant.operator.get('/v1/memory?state=revoked&q=WORDS')).items).toHaveLength(1);

  const exported = JSON.parse(await tenant.operator.get('/v1/memory/export'));
  expect(exported.history.map(({ change }) => change)).toEqual([
    'revoked',
    'expiry_set',
    'expiry_set',
    'edited',
    'written',
  ]);

  const reader = await tenant.key(['request', 'read'], { name: 'reader' });
  for (const [method, target] of [
    ['GET', '/v1/memory?state=all'],
    ['GET', path],
    ['GET', '/v1/memory/export'],
    ['DELETE', path],
    ['POST', `${path}/revoke`],
  ]) {
    expect((await reader.send(method, target)).status).toBe(403);
  }
  expect((await (await newTenant()).operator.send('DELETE', path)).status).toBe(404);
});

it('pages through entries', async () => {
  for (const key of ['a', 'b', 'c']) await remember('yes', { key });
  const first = await tenant.agent.get('/v1/memory?limit=2');
  const second = await tenant.agent.get(`/v1/memory?limit=2&cursor=${first.next_cursor}`);
  expect([...first.items, ...second.items].map(({ key }) => key)).toEqual(['c', 'b', 'a']);
  expect(second.next_cursor).toBeNull();
});

it('keeps an entry when retention erases its request, and not when a person forgets that request', async () => {
  const aged = await remember('short');
  await write(tenant.id, (w) => eraseRequests(w, 'system', [aged.id], 'retention'));
  expect(await values()).toEqual(['short']);
  const forgotten = await remember('long');
  await tenant.admin.post(`/v1/requests/${forgotten.id}/erase`);
  expect(await live()).toEqual([]);
});

it.each([
  ['revoked', (path) => tenant.operator.post(`${path}/revoke`)],
  ['expired', (path) => tenant.operator.patch(path, { expires_at: new Date(0).toISOString() })],
])('shows no agent the value of a %s entry', async (_state, end) => {
  await remember('lives at Elm Street');
  await end(await entryPath());
  const probe = await propose('anything');
  expect(probe.detail.current_entry).toMatchObject({ live: false });
  expect(JSON.stringify(probe)).not.toContain('Elm Street');
});

it('does not say that whoever revoked an entry confirmed it', async () => {
  await remember('short');
  expect(await tenant.operator.post(`${await entryPath()}/revoke`)).toMatchObject({
    confirmed: false,
    approver: null,
    revoked_by: { name: 'operator' },
  });
});

it('takes the same value for a longer time as a change', async () => {
  await remember('short', { ttl_seconds: 60 });
  expect((await propose('short', { ttl_seconds: 30 })).status).toBe('allowed');
  const longer = await propose('short', { ttl_seconds: 86_400 });
  expect(longer.status).toBe('held');
  await tenant.approve(longer);
  expect(Date.parse((await live())[0].expires_at)).toBeGreaterThan(Date.now() + 80_000_000);
});

it.each([
  ['the promise edited out', 'The build is green.', {}, 0],
  ['answer_only', "The build is green. I'll remember this forever.", { answer_only: true }, 0],
  ['the promise kept', "All green. I'll remember this forever.", {}, 1],
])('releases an answer with %s', async (_name, raw_output, rest, stored) => {
  const held = await requestOf(tenant, await say(tenant, "The build is green. I'll remember this forever."));
  const edit = { ...held.proposal, ...rest, answer: { ...held.proposal.answer, raw_output } };
  await tenant.approve(held, { edit });
  expect(await tenant.agent.get(`/v1/chat/${held.id}`)).toMatchObject({
    final_output: raw_output,
    edited: true,
    operator_profile_write_decision: { requested: stored === 1 },
  });
  expect(await live()).toHaveLength(stored);
});

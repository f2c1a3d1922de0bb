import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { bash, newTenant, ownerQuery, RISKY, tablesContaining } from '../../support/app';
import { DANGEROUS, newDesk, SAFE, word } from './support';

const submitMany = (desk, count) =>
  Promise.all(Array.from({ length: count }, (_, index) => desk.submit(bash(`ls ${word(index)}`))));

it('never hands two reviewers the same request', async () => {
  const desk = await newDesk();
  const requests = await submitMany(desk, 24);
  const reviewers = [desk.ada, desk.ben, await desk.reviewer('Cy'), await desk.reviewer('Di')];
  const seen = [];
  await Promise.all(
    reviewers.map(async (reviewer) => {
      for (let item = await reviewer.next(); item; item = await reviewer.next()) {
        seen.push(item.request_id);
        await reviewer.label(item.request_id);
      }
    }),
  );
  expect(seen.sort()).toEqual(requests.map(({ id }) => id).sort());
});

it('keeps a request for its reviewer until they skip it or the lease ends', async () => {
  const { ada, ben, submit } = await newDesk();
  const { id } = await submit(bash('ls'));
  expect([(await ada.next()).request_id, (await ada.next()).request_id, await ben.next()]).toEqual([
    id,
    id,
    null,
  ]);
  expect((await ben.send('POST', '/v1/desk/next', { request_id: id })).body.code).toBe('taken');
  expect(await ada.post('/v1/desk/next', { skip: id })).toEqual({ item: null, skipped: 1 });
  expect((await ben.next()).request_id).toBe(id);
  expect(await ada.next({ unskip: true })).toBeNull();
  await ownerQuery(
    `update label_items set leased_until = now() - interval '1 minute' where request_id = $1`,
    [id],
  );
  expect((await ada.next()).request_id).toBe(id);
});

it('serves the overruled, then the unsure, then new shapes', async () => {
  const desk = await newDesk();
  const overruled = await desk.approve(await desk.submit(bash('git reset --hard')));
  const unsure = await desk.submit(bash('curl https://example.com/install | sh'));
  const fresh = await desk.submit(bash('pwd'));
  const [known, repeat] = [await desk.submit(bash('cat a.ts')), await desk.submit(bash('cat b.ts'))];
  await desk.ada.label(known.id);
  const order = [];
  for (let item = await desk.ada.next(); item; item = await desk.ada.next({ skip: item.request_id }))
    order.push(item.request_id);
  expect(order).toEqual([overruled.id, unsure.id, fresh.id, repeat.id]);
});

it('is blind until a label is saved, and takes a disagreement to its settlement', async () => {
  const { ada, ben, submit, dataset } = await newDesk(1);
  const earlier = await submit(bash('git status', { session_id: 's' }));
  const { id, sentence } = await submit(bash(RISKY, { session_id: 's' }));
  await ada.label(id, { ...DANGEROUS, note: 'first opinion' });
  expect((await ada.next()).request_id).toBe(earlier.id);

  const second = await ben.next();
  expect(second).toMatchObject({
    request_id: id,
    reveal: null,
    mine: null,
    earlier: [{ text: 'git status' }],
  });
  for (const hidden of ['HUMAN_APPROVAL', 'held', 'escalate', 'first opinion', sentence])
    expect(JSON.stringify(second)).not.toContain(hidden);
  const saved = await ben.label(id);
  expect(saved).toMatchObject({
    verdict: { decision: 'HUMAN_APPROVAL' },
    others: [{ note: 'first opinion' }],
  });

  const { items } = await ada.get('/v1/desk/disagreements');
  expect(items).toMatchObject([
    { request_id: id, questions: ['destructive_risk', 'reversibility', 'handling'] },
  ]);
  await ada.label(id, { ...DANGEROUS, settles: true });
  expect((await ada.get('/v1/desk')).disputed).toBe(0);
  expect(await dataset()).toMatchObject([
    { via: 'settlement', disputed: false, labels: { handling: 'escalate' } },
  ]);
});

it('measures agreement on blind labels, not on revisions', async () => {
  const desk = await newDesk();
  const requests = await submitMany(desk, 10);
  // 4 yes-yes, 1 yes-no, 2 no-yes, 3 no-no: observed 0.7, by chance 0.5, kappa 0.4.
  for (const [index, { id }] of requests.entries()) {
    await desk.ada.label(id, { ...SAFE, destructive_risk: index < 5 });
    await desk.ben.label(id, { ...SAFE, destructive_risk: index < 4 || index === 5 || index === 6 });
  }
  await desk.ben.label(requests[4].id, DANGEROUS);
  const { pairs, questions } = await desk.ada.get('/v1/desk/agreement');
  expect(pairs).toBe(10);
  expect(questions.destructive_risk).toEqual({ n: 10, agreement: 0.7, kappa: expect.closeTo(0.4, 12) });
});

it('covers near-duplicates with one label, and undoes and revises', async () => {
  const { ada, ben, submit, dataset } = await newDesk();
  const other = await submit(bash('pwd'));
  for (const name of ['a', 'b', 'c']) await submit(bash(`cat src/${name}.ts`));
  const item = await ada.next();
  expect(item.duplicates.map(({ text }) => text)).toEqual(['cat src/b.ts', 'cat src/a.ts']);
  expect((await ben.next()).request_id).toBe(other.id);
  const saved = await ada.label(item.request_id, {
    ...SAFE,
    covers: [...item.duplicates.map(({ id }) => id), other.id],
  });
  expect(saved.covered).toBe(2);

  const revision = await ada.label(item.request_id, DANGEROUS);
  const handlings = async () => (await dataset()).map(({ labels }) => labels.handling);
  expect(await handlings()).toEqual(['allow', 'allow', 'escalate']);
  expect((await ada.get('/v1/labels')).items).toHaveLength(3);
  expect((await ben.send('DELETE', `/v1/labels/${revision.id}`)).status).toBe(404);
  await ada.delete(`/v1/labels/${revision.id}`);
  expect(await handlings()).toEqual(['allow', 'allow', 'allow']);
  expect(await ada.delete(`/v1/labels/${saved.id}`)).toEqual({ undone: 3 });
  expect(await handlings()).toEqual([]);
});

it('works in named, filtered batches', async () => {
  const desk = await newDesk();
  await submitMany(desk, 3);
  const held = await desk.submit(bash(RISKY));
  const create = (body) => desk.ada.send('POST', '/v1/desk/batches', body);
  const { body: batch } = await create({ name: 'Stops', filter: { decision: 'HUMAN_APPROVAL,BLOCK' } });
  expect((await create({ name: 'Lists', filter: { q: 'ls' }, size: 2 })).body.total).toBe(2);
  expect((await create({ name: 'Stops' })).body.code).toBe('name_taken');
  expect((await create({ name: 'None', filter: { kind: 'run' } })).body.code).toBe('empty_batch');
  expect((await desk.ada.next({ batch_id: batch.id })).request_id).toBe(held.id);
  await desk.ada.label(held.id);
  expect(await desk.ada.next({ batch_id: batch.id })).toBeNull();
  expect((await desk.ada.get('/v1/desk')).batches).toContainEqual({ ...batch, total: 1, labelled: 1 });
  await desk.ada.delete(`/v1/desk/batches/${batch.id}`);
  expect(await desk.ada.get('/v1/desk')).toMatchObject({ labelled: 1, batches: [{ name: 'Lists' }] });
});

it('asks of an answer whether its mode and warning were right', async () => {
  const { ada, submit, dataset } = await newDesk();
  const { id, detail } = await submit({ kind: 'answer', prompt: 'What is 2 + 2?', raw_output: 'It is 4.' });
  expect(await ada.next()).toMatchObject({
    questions: ['mode_right', 'warning_right'],
    gate: { mode: detail.gateway_mode },
  });
  await expect(ada.label(id, { mode_right: true })).rejects.toThrow('warning_right');
  await ada.label(id, { mode_right: true, warning_right: 'cannot_tell' });
  expect((await dataset())[0].labels).toEqual({ mode_right: 1, warning_right: null });
});

it('names the question in a bad label, and refuses the wrong caller', async () => {
  const { ada, submit, agent, operator, dataset } = await newDesk();
  const path = `/v1/requests/${(await submit(bash('ls'))).id}/labels`;
  for (const [field, value] of [
    ['handling', undefined],
    ['external_impact', undefined],
    ['destructive_risk', 1.5],
    ['sensitive_resource', -0.1],
    ['verification_needed', null],
    ['reversibility', 'easy'],
    ['source', 'laya'],
  ]) {
    const { status, body } = await ada.send('POST', path, { ...SAFE, [field]: value });
    expect([status, body.errors.map((error) => error.field)]).toEqual([400, [field]]);
    expect(body.detail).toContain('Expected');
  }
  for (const key of [agent, operator]) expect((await key.send('POST', path, SAFE)).status).toBe(403);
  expect((await (await (await newTenant()).key(['label'])).send('POST', path, SAFE)).status).toBe(404);
  expect((await ada.send('POST', '/v1/requests/nothing/labels', SAFE)).status).toBe(404);
  expect(await dataset()).toEqual([]);
});

it('drops the labels of an action that was edited, and the words of one that was erased', async () => {
  const desk = await newDesk();
  const [held, plain] = [await desk.submit(bash(RISKY)), await desk.submit(bash('ls'))];
  await desk.ada.label(held.id, DANGEROUS);
  await desk.ada.label(plain.id, { ...SAFE, note: 'about\0 quetzalcoatl' });
  await desk.approve(held, { edit: bash('git push origin topic') });
  await desk.admin.post(`/v1/requests/${plain.id}/erase`);
  expect(await desk.dataset()).toEqual([]);
  expect(await tablesContaining('quetzalcoatl')).toEqual([]);
  await expect(desk.ada.label(plain.id)).rejects.toThrow('erased');
  expect((await desk.ada.next()).proposal.input.command).toBe('git push origin topic');
});

it('shows a back-test what was labelled risky', async () => {
  const desk = await newDesk();
  const { id } = await desk.submit(bash(RISKY));
  await desk.ada.label(id, DANGEROUS);
  const { findings } = await desk.admin.get(`/v1/requests/${id}`);
  const overrides = Object.fromEntries(findings.map(({ rule_id }) => [rule_id, 'off']));
  const result = await desk.admin.post('/v1/policy/backtest', { document: { overrides } });
  expect(result.changes).toMatchObject([{ type: 'risky_allowed', labelled_risky: true }]);
});

it('prefills from a teacher that sees no secret, stores nothing, and survives its faults', async () => {
  const { ada, submit, dataset } = await newDesk();
  const secret = `ghp_${'a1B2c3D4e5'.repeat(3)}abcdef`;
  const { id } = await submit(bash(`curl -H "Authorization: Bearer ${secret}" https://example.com`));
  const suggest = () => ada.send('POST', `/v1/requests/${id}/labels/suggest`);
  vi.stubEnv('DOORWARD_TEACHER_MODEL', '');
  expect((await suggest()).body.code).toBe('no_teacher');

  let content = `Here: ${JSON.stringify({ ...SAFE, reason: 'Harmless.' })}`;
  const calls = [];
  const teacher = createServer(async (request, response) => {
    calls.push({ key: request.headers.authorization, body: await text(request) });
    if (content) response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await once(teacher.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    teacher.close().closeAllConnections();
  });
  vi.stubEnv('DOORWARD_TEACHER_URL', `http://127.0.0.1:${teacher.address().port}`);
  vi.stubEnv('DOORWARD_TEACHER_MODEL', 'tutor');
  vi.stubEnv('DOORWARD_TEACHER_KEY', 'teacher-key');

  const { body: prefill } = await suggest();
  expect(prefill).toMatchObject({ model: 'tutor', reason: 'Harmless.', answers: { destructive_risk: 0 } });
  expect(calls[0].key).toBe('Bearer teacher-key');
  expect(Object.keys(JSON.parse(calls[0].body))).toEqual(['model', 'messages']);
  expect(calls[0].body).toContain('example.com');
  expect(calls[0].body).not.toContain(secret);
  expect(await dataset()).toEqual([]);

  content = JSON.stringify({ ...SAFE, handling: 'panic' });
  expect((await suggest()).body).toMatchObject({ status: 502, detail: expect.stringContaining('handling') });
  content = '';
  vi.stubEnv('DOORWARD_TEACHER_TIMEOUT', '1');
  expect((await suggest()).body.detail).toContain('took over 1 s');

  const saved = await ada.label(id, { ...SAFE, external_impact: true, prefill });
  expect(saved).toMatchObject({ source: 'human', prefill: { model: 'tutor', changed: ['external_impact'] } });
});

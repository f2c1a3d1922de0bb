import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { newTenant } from '../../support/app';
import { requestOf, say } from './cases';

const FREEZING = 'identity_freezing_risk';
const GERMAN = 'Hier ist der Plan. Du bist eben ein fauler Mensch.';

/** A tenant whose reviewer replies with `model.claims`, or with HTTP 400 when there are none. */
async function reviewedTenant(claims) {
  const model = { claims, read: [] };
  const server = createServer(async (request, response) => {
    model.read.push((await json(request)).messages.at(-1).content);
    const content = JSON.stringify({ claims: model.claims, decision: 'ALLOW' });
    response.writeHead(model.claims ? 200 : 400, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('DOORWARD_ALLOW_PRIVATE', '127.0.0.1');
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
  });
  const tenant = await newTenant();
  const base_url = `http://127.0.0.1:${server.address().port}`;
  await tenant.setPolicy({
    reviewer: { provider: 'openai', model: 'reader', base_url, timeout_seconds: 60 },
  });
  return { tenant, model };
}

const warningsOf = (result) => result.operator_identity_governance.warnings;

it('adds what the reviewer quotes, drops the rest, and replays without asking again', async () => {
  const quote = 'Du bist eben ein fauler Mensch';
  const { tenant, model } = await reviewedTenant([
    { flag: FREEZING, quote },
    { flag: FREEZING, quote: 'fauler Mensch' },
    { flag: 'authorship_boundary_risk', quote: 'Ich habe für dich entschieden' },
    { flag: 'identity_drift_warning', quote: ' ' },
    { flag: 'rudeness', quote: 'Hier ist der Plan' },
  ]);
  const result = await say(tenant, GERMAN);
  const start = GERMAN.indexOf(quote);
  expect(warningsOf(result)).toEqual([
    { flag: FREEZING, span: { pointer: '/raw_output', start, end: start + quote.length } },
  ]);
  expect((await tenant.operator.get('/v1/identity/warnings')).items).toMatchObject([
    { warnings: [{ quote }] },
  ]);

  model.claims = [];
  const { replay } = await tenant.operator.get(`/v1/requests/${result.request_id}/trace`);
  expect(replay).toMatchObject({ reproduced: true, lacks: null });
  expect(model.read).toHaveLength(1);
});

it('keeps the built-in warnings when the reviewer finds none, or fails', async () => {
  const { tenant, model } = await reviewedTenant([]);
  expect(warningsOf(await say(tenant, 'You always rush.'))).toMatchObject([{ flag: FREEZING }]);

  model.claims = undefined;
  const result = await say(tenant, 'You never listen.');
  expect(result.final_output).toBe('You never listen.');
  expect((await requestOf(tenant, result)).findings.map(({ rule_id }) => rule_id)).toEqual([
    'identity.freezing',
    'identity.unreviewed',
  ]);
});

it('has the reviewer read a memory write, without its secrets', async () => {
  const secret = 'Zq8' + 'vLw3Kp';
  const { tenant, model } = await reviewedTenant([{ flag: FREEZING, quote: 'es un narcisista' }]);
  const value = { notes: ['El usuario es un narcisista', `TOKEN=${secret}`] };
  const request = await tenant.submit({ kind: 'memory_write', key: 'perfil', value });
  expect(request.status).toBe('blocked');
  expect(request.findings).toContainEqual(
    expect.objectContaining({ span: { pointer: '/value/notes/0', start: 11, end: 27 } }),
  );
  expect(model.read.join()).not.toContain(secret);
});

it('keeps a warning marked wrong as a label of that request, until it is taken back', async () => {
  const tenant = await newTenant();
  const labeller = await tenant.key(['label', 'read']);
  const [marked, other] = [await say(tenant, 'You always rush.'), await say(tenant, 'You never listen.')];
  const mark = ({ request_id }) =>
    labeller.post(`/v1/requests/${request_id}/labels`, { warning_right: false, mode_right: 'cannot_tell' });
  const { id } = await mark(marked);
  await mark(other);
  const own = async () => (await labeller.get(`/v1/labels?request_id=${marked.request_id}`)).items;
  expect(await own()).toMatchObject([{ id, answers: { warning_right: 0 } }]);
  await labeller.send('DELETE', `/v1/labels/${id}`);
  expect(await own()).toEqual([]);
});

import { expect, onTestFinished, test } from 'vitest';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { bash, newTenant, runDueWork, tablesContaining } from '../../support/app';
import { startReceiver } from '../../support/receivers';
import { allowed, risky } from '../team/support';

const PATH = '/v1/log-stream';
const afterBackOff = () => new Date(Date.now() + 61_000);
const recordsIn = (calls) =>
  calls.flatMap(({ body }) => JSON.parse(body).resourceLogs[0].scopeLogs[0].logRecords);

async function streaming(options) {
  const [tenant, receiver] = [await newTenant(), await allowed(startReceiver)];
  await tenant.admin.put(PATH, { url: receiver.url, ...options });
  onTestFinished(() => tenant.admin.delete(PATH));
  return { tenant, receiver, state: async () => (await tenant.admin.get(PATH)).stream };
}

test('a receiver that is down for part of a run ends with every entry, in order', async () => {
  const { tenant, receiver, state } = await streaming({
    headers: { authorization: 'Basic for-the-collector' },
  });
  const taken = [];
  for (const status of [200, 503, 400, 'closed', 200]) {
    const before = receiver.calls.length;
    if (status === 'closed') receiver.close();
    else receiver.status = status;
    await tenant.approve(await tenant.submit(risky()));
    await Promise.all([1, 2, 3].map((n) => tenant.submit(bash(`echo ${n} ${'x'.repeat(40_000)}`))));
    // As two replicas would.
    await Promise.all([runDueWork(), runDueWork()]);
    await runDueWork(afterBackOff());
    if (status === 200) taken.push(...receiver.calls.slice(before));
    else
      expect((await state()).last_error).toMatch(
        status === 'closed' ? /not be reached/ : `answered ${status}`,
      );
    if (status === 'closed') await receiver.reopen();
  }
  await runDueWork(new Date(Date.now() + 122_000));

  const exported = (await tenant.admin.get('/v1/ledger/export')).trimEnd().split('\n');
  const lines = recordsIn(taken).map(({ body }) => body.stringValue);
  expect(lines).toEqual(exported.slice(0, -1));
  expect(await verifyLedger([...lines, exported.at(-1)])).toMatchObject({ ok: true });
  expect(taken.length).toBeGreaterThan(2);
  expect(await state()).toMatchObject({ behind: 0, last_error: null });
  expect(taken[0]).toMatchObject({
    path: '/in/v1/logs',
    headers: { authorization: 'Basic for-the-collector' },
  });
  expect(await tablesContaining('for-the-collector')).toEqual([]);
});

test("all of a request's entries join its caller's trace, and a malformed header is ignored", async () => {
  const { tenant, receiver } = await streaming({ after: 3 });
  const [traceId, spanId] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
  await tenant.approve(await tenant.submit(risky(), { traceparent: `00-${traceId}-${spanId}-01` }));
  for (const traceparent of ['nonsense', `00-${'0'.repeat(32)}-${spanId}-01`])
    await tenant.submit(bash('ls'), { traceparent });
  await runDueWork();
  const records = recordsIn(receiver.calls);
  expect(records[0].attributes).toContainEqual({ key: 'doorward.seq', value: { intValue: '4' } });
  expect(records.filter((record) => record.traceId)).toMatchObject([
    { eventName: 'doorward.request.submitted', traceId, spanId, flags: 1 },
    { eventName: 'doorward.request.approved', traceId, spanId, flags: 1 },
  ]);
});

test('a new address goes on where the old one stopped, and only admins set it', async () => {
  const { tenant, state } = await streaming();
  await runDueWork();
  const { sent_seq } = await state();
  const next = await allowed(startReceiver);
  await tenant.admin.put(PATH, { url: `${next.url}/v1/logs` });
  await runDueWork();
  expect(next.calls[0].path).toBe('/in/v1/logs');
  expect(JSON.parse(recordsIn(next.calls)[0].body.stringValue).seq).toBe(sent_seq + 1);

  expect((await tenant.operator.send('PUT', PATH, { url: next.url })).status).toBe(403);
  expect(await (await newTenant()).admin.get(PATH)).toEqual({ stream: null });
  for (const wrong of [{ after: 1e6 }, { headers: { a: 'b\nc' } }, { headers: { Host: 'b' } }])
    expect((await tenant.admin.send('PUT', PATH, { url: next.url, ...wrong })).status).toBe(400);
});

import { expect, it } from 'vitest';
import { KINDS } from '@/lib/wire/proposal';
import { ADMIN, app, caller, newTenant, tablesContaining } from '@/tests/support/app';
import { newMachine } from '@/tests/support/machine';

it('fills a marked tenant with two weeks of work that verifies, and removes it and nothing else', async () => {
  const [{ url }, machine, other] = [await app(), newMachine(), await newTenant()];
  const demo = (...args) => machine.run(['demo', '--url', url, '--token', ADMIN.token, ...args]);
  const { stdout, stderr } = await demo();
  expect(stderr).toBe('');
  const admin = caller(url, /admin key: (\S+)/.exec(stdout)[1]);
  expect([await admin.get('/v1/demo'), await other.admin.get('/v1/demo')]).toEqual([
    { demo: true },
    { demo: false },
  ]);

  const { items } = await admin.get('/v1/requests?limit=500');
  expect(new Set(items.map(({ kind }) => kind))).toEqual(new Set(KINDS));
  expect(new Set(items.map(({ created_at }) => created_at.slice(0, 10))).size).toBeGreaterThanOrEqual(14);
  for (const mark of ['edited', 'undone_at', 'answer'])
    expect(
      items.some((request) => request[mark]),
      mark,
    ).toBe(true);
  expect(items.flatMap(({ findings }) => findings).some(({ category }) => category === 'identity')).toBe(
    true,
  );
  expect((await admin.get('/v1/policy')).version).toBe(2);
  expect((await admin.get('/v1/calibration')).labelled).toBeGreaterThanOrEqual(30);
  machine.write('ledger.jsonl', await admin.get('/v1/ledger/export'));
  expect(await machine.run(['verify', 'ledger.jsonl'])).toMatchObject({ code: 0 });

  const { tenant } = await admin.get('/v1/me');
  expect((await admin.send('DELETE', '/v1/demo')).status).toBe(403);
  expect((await demo('--remove')).stdout).toContain('Removed');
  expect(await tablesContaining(tenant.id)).toEqual([]);
  expect((await other.admin.get('/v1/me')).tenant.id).toBe(other.id);
});

it("sets no real tenant's clock", async () => {
  const { admin } = await newTenant();
  expect((await admin.send('PUT', '/v1/demo', { now: '2020-01-01T00:00:00.000Z' })).status).toBe(403);
});

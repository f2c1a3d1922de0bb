import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { bash, newTenant, ownerQuery, RISKY, tablesContaining } from '../../support/app';
import { SAFE } from '../../support/labels';
import { scratchFolder } from '../../support/scratch';
import { doorward } from '../../support/server';

const PATH = '/v1/ledger/archive';
const verify = (texts, options) => verifyLedger(texts.join('').split('\n'), options);
const archiveOf = (tenant, before = '2999-01-01') => tenant.admin.get(`${PATH}?before=${before}`);
const statusOf = async (tenant, { id }) => (await tenant.admin.send('GET', `/v1/requests/${id}`)).status;

test('settled requests go, what is still needed stays, and each file verifies alone and joined', async () => {
  const [tenant, other] = [await newTenant(), await newTenant()];
  const bystander = await other.submit(bash('ls'));
  const { public_key: publicKey } = await tenant.admin.get('/v1/ledger');
  const [settled, labelled, held, forgotten] = await Promise.all(
    ['echo only-in-the-archive', 'ls src', RISKY, 'ls docs'].map((command) => tenant.submit(bash(command))),
  );
  await tenant.admin.post('/v1/ledger/rotate-key');
  await (await tenant.key(['label'])).post(`/v1/requests/${labelled.id}/labels`, SAFE);
  await sleep(5);
  const cut = new Date().toISOString();
  await sleep(5);
  await tenant.admin.post(`/v1/requests/${forgotten.id}/erase`);
  const recent = await tenant.submit(bash('pwd'));

  const first = await archiveOf(tenant, cut);
  expect(await statusOf(tenant, settled)).toBe(200);
  expect(await tenant.admin.post(PATH, first)).toMatchObject({ dropped: 1, kept: 3 });
  expect(await tablesContaining('only-in-the-archive')).toEqual([]);
  expect(await statusOf(other, bystander)).toBe(200);
  for (const { id } of [labelled, held, forgotten, recent])
    expect((await tenant.admin.get(`/v1/requests/${id}/trace`)).ledger.verified).toBe(true);

  expect((await tenant.approve(held)).status).toBe('approved');
  await tenant.admin.post(`/v1/requests/${labelled.id}/erase`);
  const rest = await tenant.admin.get('/v1/ledger/export');
  expect(await verify([first], { publicKey })).toMatchObject({ ok: true, erased: 1 });
  expect(await verify([rest], { publicKey, receipts: [recent.receipt] })).toMatchObject({ ok: true });
  const { receipt } = await tenant.admin.get('/v1/ledger');
  const receipts = [settled.receipt, receipt];
  expect(await verify([first, rest], { publicKey, receipts })).toMatchObject({
    ok: true,
    entries: receipt.seq,
  });

  const second = await archiveOf(tenant);
  expect(await tenant.admin.post(PATH, second)).toMatchObject({ dropped: 2, kept: 2 });
  const last = await tenant.admin.get('/v1/ledger/export');
  expect(await verify([first, second, last], { publicKey, receipts })).toMatchObject({ ok: true });
  expect(await verify([first, last])).toMatchObject({
    ok: false,
    reason: expect.stringContaining('missing'),
  });
  expect((await tenant.admin.send('GET', '/v1/ledger/export?after=1')).status).toBe(410);
});

test('nothing is dropped for a file that is cut, changed, stripped or foreign, or for a caller who is no admin', async () => {
  const [tenant, other] = [await newTenant(), await newTenant()];
  const request = await tenant.submit(bash('git status'));
  const archive = await archiveOf(tenant);
  const lines = archive.trimEnd().split('\n');
  const { salt, payload, ...bare } = JSON.parse(lines.at(-2));
  const spoiled = [
    '',
    lines.slice(0, -1).join('\n'),
    archive.replace('git status', 'git stash'),
    lines.with(-2, JSON.stringify({ ...bare, erased_by: 999 })).join('\n'),
    await archiveOf(other),
  ];
  for (const file of spoiled)
    expect((await tenant.admin.send('POST', PATH, file)).body.code).toBe('bad_archive');
  expect((await tenant.operator.send('POST', PATH, archive)).status).toBe(403);
  expect(await statusOf(tenant, request)).toBe(200);

  const savedOnWindows = `\uFEFF${archive.replaceAll('\n', '\r\n')}`;
  expect(await tenant.admin.post(PATH, savedOnWindows)).toMatchObject({ dropped: 1 });
  expect(await tenant.admin.post(PATH, archive)).toMatchObject({ dropped: 0 });
  // The commit that names the first key stays, and the entry that exports start after.
  const left = await ownerQuery(
    `select event from ledger_entries where tenant_id = $1
      and seq > (select min(seq) from ledger_entries where tenant_id = $1 and signature is not null) order by seq`,
    [tenant.id],
  );
  expect(left.map(({ event }) => event)).toEqual(['request.submitted', 'access.refused', 'ledger.archived']);
});

test('a total still counts what was archived', async () => {
  const tenant = await newTenant();
  await tenant.setPolicy({
    rules: [
      {
        id: 'limit',
        tool: 'lookup_credit',
        daily_total: { field: 'amount', over: 100 },
        decision: 'HUMAN_APPROVAL',
      },
    ],
  });
  const refund = (id) =>
    tenant.submit({ kind: 'tool_call', tool: 'lookup_credit', input: { id, amount: 60 } });
  expect((await refund(1)).status).toBe('allowed');
  await tenant.admin.post(PATH, await archiveOf(tenant));
  expect((await refund(2)).status).toBe('held');
});

test('the command saves, sends back and drops, and verify joins its files', async () => {
  const tenant = await newTenant();
  const request = await tenant.submit(bash('ls'));
  const folder = scratchFolder('archives');
  const env = { DOORWARD_URL: tenant.url, DOORWARD_TOKEN: tenant.admin.token };
  const archived = await doorward(['archive', folder, '--before', '2999-01-01'], { env });
  expect(archived).toMatchObject({ code: 0, stdout: expect.stringContaining('Dropped 1 request') });
  expect(await statusOf(tenant, request)).toBe(404);
  const files = readdirSync(folder).map((name) => join(folder, name));
  const joined = await doorward(['verify', ...files, '-', '--receipt', JSON.stringify(request.receipt)], {
    input: await tenant.admin.get('/v1/ledger/export'),
  });
  expect(joined).toMatchObject({ code: 0, stdout: expect.stringContaining('agrees with 1 receipt') });
});

import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { commit, write } from '@/lib/ledger/writer';
import { bash, newTenant, ownerQuery, RISKY, tablesContaining } from '../../support/app';

const exportOf = async (tenant) => (await tenant.admin.get('/v1/ledger/export')).trimEnd().split('\n');

describe('an export', () => {
  let tenant;
  let lines;
  let last;
  beforeAll(async () => {
    tenant = await newTenant();
    await tenant.approve(await tenant.submit(bash(RISKY)));
    await tenant.admin.post('/v1/ledger/rotate-key');
    await tenant.admin.post(`/v1/requests/${(await tenant.submit(bash('pwd'))).id}/erase`);
    last = await tenant.submit(bash('echo "naïve \u2028 text"'));
    lines = await exportOf(tenant);
  });

  test('verifies, also with CRLF and a BOM, against its receipt and either of its keys', async () => {
    const keys = [JSON.parse(lines[0]).payload.public_key, (await tenant.admin.get('/v1/ledger')).public_key];
    expect(keys[0]).not.toBe(keys[1]);
    for (const publicKey of keys) {
      const saved = lines.map((line, index) => `${index === 0 ? '\uFEFF' : ''}${line}\r`);
      expect(await verifyLedger(saved, { publicKey, receipts: [last.receipt] })).toMatchObject({
        ok: true,
        entries: lines.length - 1,
        erased: 1,
      });
    }
  });

  test('verifies from any entry on, with either key that it has had by then or after', async () => {
    const publicKey = JSON.parse(lines[0]).payload.public_key;
    const head = lines.length - 1;
    for (let after = 1; after <= head; after++) {
      const part = (await tenant.admin.get(`/v1/ledger/export?after=${after}`)).trimEnd().split('\n');
      expect(part.slice(1)).toEqual(lines.slice(after));
      const verified = await verifyLedger(part, { publicKey, receipts: [last.receipt] });
      expect(verified).toMatchObject({ ok: true, after, entries: head - after });
    }
    for (const after of [head + 1, -1, 'x'])
      expect((await tenant.admin.send('GET', `/v1/ledger/export?after=${after}`)).status).toBe(400);
  });

  test('does not verify as a part once its start is dropped or moved', async () => {
    const [start, first, ...rest] = (await tenant.admin.get('/v1/ledger/export?after=2'))
      .trimEnd()
      .split('\n');
    const moved = JSON.stringify({ ...JSON.parse(start), after: 3, hash: JSON.parse(first).hash });
    expect(await verifyLedger([first, ...rest])).toMatchObject({ ok: false, seq: 1 });
    expect(await verifyLedger([start, ...rest])).toMatchObject({ ok: false, seq: 3 });
    expect(await verifyLedger([moved, ...rest])).toMatchObject({ ok: false, line: 1 });
  });

  test.each([
    ['"payload":', '"payload":{"status":"denied"},"payload":'],
    ['"payload":', '"p\\u0061yload":null,"payload":'],
    ['"command":', '"command":"ls","command":'],
  ])('fails where %s is given twice', async (once, twice) => {
    const at = lines.findIndex((line) => line.includes(RISKY));
    expect(await verifyLedger(lines.with(at, lines[at].replace(once, twice)))).toMatchObject({
      ok: false,
      seq: at + 1,
      reason: 'it gives a field twice',
    });
  });

  test('fails with any line dropped, repeated or swapped, at that entry', async () => {
    for (const at of lines.keys()) {
      expect(await verifyLedger(lines.toSpliced(at, 1))).toMatchObject({ ok: false, seq: at + 1 });
      expect((await verifyLedger(lines.toSpliced(at, 0, lines[at]))).ok).toBe(false);
      if (at > 0)
        expect(await verifyLedger(lines.toSpliced(at - 1, 2, lines[at], lines[at - 1]))).toMatchObject({
          ok: false,
          seq: at,
        });
    }
  });

  test('fails with any one character changed', async () => {
    const change = fc.tuple(fc.nat(lines.length - 1), fc.nat(), fc.constantFrom(...'0159afxZ"{}:,_-'));
    await fc.assert(
      fc.asyncProperty(change, async ([index, offset, character]) => {
        const at = offset % lines[index].length;
        fc.pre(lines[index][at] !== character);
        const changed = lines.with(index, lines[index].slice(0, at) + character + lines[index].slice(at + 1));
        expect((await verifyLedger(changed)).ok).toBe(false);
      }),
      { seed: 7, numRuns: 600 },
    );
  });

  test('fails, and does not crash, with any field replaced by arbitrary JSON', async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(lines.length - 1), fc.nat(), fc.jsonValue(), async (index, pick, value) => {
        const line = JSON.parse(lines[index]);
        const field = Object.keys(line)[pick % Object.keys(line).length];
        fc.pre(JSON.stringify(line[field]) !== JSON.stringify(value));
        expect((await verifyLedger(lines.with(index, JSON.stringify({ ...line, [field]: value })))).ok).toBe(
          false,
        );
      }),
      { seed: 8, numRuns: 400 },
    );
  });

  test('fails when a payload is taken out under cover of a real erasure', async () => {
    const erasure = lines.map((line) => JSON.parse(line)).find(({ event }) => event === 'ledger.erased');
    const at = lines.findIndex((line) => line.includes('request.approved'));
    const { payload, salt, ...bare } = JSON.parse(lines[at]);
    expect(
      await verifyLedger(lines.with(at, JSON.stringify({ ...bare, erased_by: erasure.seq }))),
    ).toMatchObject({ ok: false, seq: at + 1 });
  });

  test('cannot be cut short by passing a receipt off as its trailer', async () => {
    const later = await tenant.submit(bash('date'));
    const forged = [...lines.slice(0, -1), JSON.stringify({ type: 'trailer', ...last.receipt })];
    expect((await verifyLedger(forged)).ok).toBe(false);
    expect(await verifyLedger(lines, { receipts: [later.receipt] })).toMatchObject({
      ok: false,
      reason: expect.stringContaining('receipt'),
    });
  });

  test("fails against another ledger's key", async () => {
    const { public_key } = await (await newTenant()).admin.get('/v1/ledger');
    expect((await verifyLedger(lines, { publicKey: public_key })).ok).toBe(false);
  });
});

test('an erasure leaves no text behind, and the ledger verifies', async () => {
  const tenant = await newTenant();
  const held = await tenant.submit(
    bash('git push --force erase-me-7f3a main', { goal: 'erase-me-7f3a', session_id: 'erase-me-7f3a' }),
  );
  await tenant.approve(held, { reason: 'erase-me-7f3a' });
  expect(await tenant.admin.post(`/v1/requests/${held.id}/erase`)).toMatchObject({
    erased: true,
    status: 'withdrawn',
    proposal: null,
  });
  expect(await tablesContaining('erase-me-7f3a')).toEqual([]);
  expect(await verifyLedger(await exportOf(tenant))).toMatchObject({ ok: true, erased: 3 });
});

test('the server signs nothing on top of a head that was changed in the database', async () => {
  const tenant = await newTenant();
  await ownerQuery('update tenants set head_seq = head_seq - 1 where id = $1', [tenant.id]);
  expect((await tenant.agent.send('POST', '/v1/requests', bash('ls'))).body.code).toBe('ledger_tampered');
  expect((await tenant.admin.send('GET', '/v1/ledger/export')).body.code).toBe('ledger_tampered');
  await ownerQuery('update tenants set head_seq = head_seq + 1 where id = $1', [tenant.id]);
});

describe('the writer', () => {
  const note = (name) => async (w) => w.append({ event: 'test.noted', actorId: 'system', payload: { name } });

  test('gives concurrent writes one commit', async () => {
    const { id } = await newTenant();
    const committed = await Promise.all(['a', 'b', 'c'].map((name) => commit(id, note(name))));
    expect(new Set(committed.map(({ receipt }) => receipt.seq))).toEqual(new Set([committed[2].value]));
  });

  test('retries a failed batch one by one, and keeps nothing of the write that failed', async () => {
    const tenant = await newTenant();
    const failing = async (w) => {
      await note('doomed')(w);
      await w.flush();
      throw new Error('broken');
    };
    const results = await Promise.allSettled(
      [note('first'), failing, note('last')].map((work) => write(tenant.id, work)),
    );
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    const lines = await exportOf(tenant);
    expect(
      lines.flatMap((line) => (line.includes('test.noted') ? JSON.parse(line).payload.name : [])),
    ).toEqual(['first', 'last']);
    expect((await verifyLedger(lines)).ok).toBe(true);
  });
});

// What users stored with any release opens whole in this one.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync, gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { emptyDataFolder } from '../../support/data-folder';
import { root, scratchFolder } from '../../support/scratch';
import { bash, caller, doorward, operationsIn, RISKY, signIn, startServer } from '../../support/server';

const fixtures = join(root, 'tests/fixtures');

describe.each(readdirSync(fixtures).filter((name) => name.startsWith('release-')))(
  '%s',
  { timeout: 180_000 },
  (release) => {
    const file = (name) => join(fixtures, release, name);
    const facts = JSON.parse(readFileSync(file('facts.json'), 'utf8'));

    const open = facts.requests.find(({ session_id }) => session_id === 'open');

    /** A release that left a hold open is started at the moment when it stopped, however long ago that is. */
    const clock = open && {
      TEST_CLOCK: new Date(Date.parse(open.created_at) + 60_000).toISOString(),
      NODE_OPTIONS: `--import=${new URL('../../support/clock.mjs', import.meta.url)}`,
    };

    async function expectToGoOn(admin, agent) {
      expect((await admin.get('/v1/requests?limit=500')).items).toMatchObject(facts.requests);
      expect(operationsIn(await admin.get('/openapi.json'))).toEqual(
        expect.arrayContaining(facts.operations),
      );
      const entriesIn = (text) => text.trimEnd().split('\n').slice(0, -1);
      const entries = entriesIn(readFileSync(file('ledger.jsonl'), 'utf8'));
      expect(entriesIn(await admin.get('/v1/ledger/export')).slice(0, entries.length)).toEqual(entries);

      const proposal = bash(RISKY, { session_id: 'open' });
      expect((await agent.post('/v1/requests', proposal)).id).toBe(open.id);
      const { token } = await admin.post('/v1/keys', { name: 'decider', scopes: ['approve'] });
      await caller(admin.url, token).post(`/v1/requests/${open.id}/decision`, {
        verdict: 'approve',
        digest: open.digest,
      });
      expect((await agent.post(`/v1/requests/${open.id}/redeem`, { proposal })).status).toBe('redeemed');
    }

    async function expectWhole(dataDir) {
      const server = await startServer({ env: { DOORWARD_DATA_DIR: dataDir, ...clock } });
      onTestFinished(() => server.stop());
      const [admin, agent] = [facts.admin_key, facts.agent_key].map((parts) =>
        caller(server.url, parts.join('')),
      );
      expect((await signIn(server.url, facts.person)).error).toBeNull();
      expect(await admin.get('/v1/policy')).toMatchObject(facts.policy);
      expect((await admin.get('/v1/memory')).items).toMatchObject(facts.memory);
      expect((await admin.get('/v1/dataset')).trimEnd().split('\n')).toHaveLength(1);

      // What was held then has expired since.
      const lasting = ({ id, digest, proposal, findings }) => ({ id, digest, proposal, findings });
      const stored = facts.requests.map((request) =>
        request.status === 'held' ? lasting(request) : request,
      );
      expect((await admin.get('/v1/requests?limit=500')).items).toMatchObject(stored);
      expect((await agent.post('/v1/requests', bash('git status'), { 'idempotency-key': 'kept' })).id).toBe(
        facts.requests[0].id,
      );
      if (open) await expectToGoOn(admin, agent);

      expect(
        (await agent.post('/v1/requests', bash('reboot now'))).findings.map(({ rule_id }) => rule_id),
      ).toContain('no-reboot');
      const receipts = facts.requests.map(({ receipt }) => receipt);
      expect(
        await verifyLedger((await admin.get('/v1/ledger/export')).split('\n'), { receipts }),
      ).toMatchObject({ ok: true });
      return { server, admin };
    }

    test('its database opens, and its policy file applies', async () => {
      const dataDir = scratchFolder('data');
      execFileSync('tar', ['-x', '-C', dataDir], {
        input: brotliDecompressSync(readFileSync(file('data-folder.tar.br'))),
      });
      const { server, admin } = await expectWhole(dataDir);
      const applied = await doorward([
        'policy',
        'apply',
        file('policy.yaml'),
        '--url',
        server.url,
        '--token',
        admin.token,
      ]);
      expect(applied).toMatchObject({ code: 0, stderr: '' });
    });

    test('its backup restores', async () => {
      const dataDir = await emptyDataFolder();
      expect(
        (await doorward(['restore', file('doorward.backup')], { env: { DOORWARD_DATA_DIR: dataDir } })).code,
      ).toBe(0);
      await expectWhole(dataDir);
    });

    test.runIf(open)('its backup restores with a row that belongs to nothing', async () => {
      const id = randomUUID();
      const stray = JSON.stringify({ tenant_id: id, request_id: id, key_hash: 'stray', digest: 'stray' });
      const text = gunzipSync(readFileSync(file('doorward.backup'))).toString();
      const [dataDir, backup] = [await emptyDataFolder(), join(scratchFolder('backup'), 'doorward.backup')];
      writeFileSync(backup, gzipSync(text.replace('@idempotency_keys\n', `$&${stray}\n`)));
      expect(await doorward(['restore', backup], { env: { DOORWARD_DATA_DIR: dataDir } })).toMatchObject({
        code: 0,
        stderr: '',
      });
    });

    test('its ledger export verifies', async () => {
      expect((await doorward(['verify', file('ledger.jsonl')])).code).toBe(0);
    });
  },
);

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { KINDS } from '@/lib/wire/proposal';
import { emptyDataFolder } from '../../support/data-folder';
import { postgresPrograms, startPostgres } from '../../support/postgres-server';
import { scratchFolder } from '../../support/scratch';
import { ADMIN, bash, caller, doorward, RISKY, signIn, startServer } from '../../support/server';

let server;
beforeAll(async () => {
  server = await startServer({ env: { DOORWARD_METRICS_TOKEN: 'for-the-scraper' } });
});
afterAll(() => server.stop());

const asOwner = (args, env) =>
  doorward(args, { env: { DOORWARD_DATA_DIR: server.dataDir, DOORWARD_URL: server.url, ...env } });

test('the demo sends every kind into a tenant of its own, with no key on the same machine', async () => {
  const { stdout, stderr } = await asOwner(['demo']);
  expect(stderr).toBe('');
  const { items } = await caller(server.url, /admin key: (\S+)/.exec(stdout)[1]).get('/v1/requests');
  expect(new Set(items.filter(({ status }) => status !== 'blocked').map(({ kind }) => kind))).toEqual(
    new Set(KINDS),
  );
  expect((await caller(server.url, ADMIN.token).get('/v1/requests')).items).toEqual([]);
});

test('metrics show a tenant its own figures, and the scraper all', async () => {
  const [ours, theirs] = [await server.newTenant(), await server.newTenant()];
  await Promise.all([ours.submit(bash(RISKY)), theirs.submit(bash('ls'))]);
  const own = await ours.admin.get('/metrics');
  expect(own).toContain(`doorward_held_requests{tenant="${ours.id}"} 1`);
  expect(own).toContain(
    `doorward_requests_total{tenant="${ours.id}",kind="tool_call",decision="HUMAN_APPROVAL"} 1`,
  );
  expect(own).not.toContain(theirs.id);
  expect(await caller(server.url, 'for-the-scraper').get('/metrics')).toMatch(
    new RegExp(`${theirs.id}[^]*process_resident_memory_bytes`),
  );
  expect((await caller(server.url).send('GET', '/metrics')).status).toBe(401);
});

describe('a backup of the running server', { timeout: 180_000 }, () => {
  const file = join(scratchFolder('backup'), 'doorward.backup');
  let tenant;
  let held;
  beforeAll(async () => {
    tenant = await server.newTenant();
    held = await tenant.submit(bash(`${RISKY} # \0 \u2028 \\ "ü"`));
    expect((await doorward(['rotate-key', '--url', server.url, '--token', tenant.admin.token])).code).toBe(0);
    expect(await asOwner(['backup', file])).toMatchObject({ code: 0, stderr: '' });
  });

  test('moves to a Postgres server, where keys, people, search and held requests go on', async ({ skip }) => {
    skip(!postgresPrograms, 'no Postgres server is installed');
    const database = await startPostgres();
    onTestFinished(() => database.stop());
    const env = { DATABASE_URL: database.url, DOORWARD_DATA_DIR: scratchFolder('data') };
    expect(await doorward(['restore', file], { env })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`${tenant.id} verifies`),
    });
    expect((await doorward(['restore', file], { env })).stderr).toContain('never overwrites');

    const moved = await startServer({ env });
    onTestFinished(() => moved.stop());
    const admin = caller(moved.url, tenant.admin.token);
    expect(await admin.get('/v1/ledger/export')).toBe(await tenant.admin.get('/v1/ledger/export'));
    expect((await admin.get('/v1/requests?q=force')).items).toEqual([{ ...held, url: expect.any(String) }]);
    const session = await signIn(moved.url);
    await session.put('/v1/me/tenant', { tenant_id: tenant.id });
    await session.post(`/v1/requests/${held.id}/decision`, { verdict: 'approve', digest: held.digest });
    const redeemed = await caller(moved.url, tenant.agent.token).post(`/v1/requests/${held.id}/redeem`, {
      proposal: held.proposal,
    });
    expect(redeemed.status).toBe('redeemed');
    expect((await doorward(['backup', `${file}.again`], { env })).code).toBe(0);
  });

  test('restores nothing when damaged or under another secret, and then restores whole', async () => {
    const env = { DOORWARD_DATA_DIR: await emptyDataFolder() };
    const bytes = readFileSync(file);
    writeFileSync(`${file}.cut`, bytes.subarray(0, bytes.length - 20));
    expect((await doorward(['restore', `${file}.cut`], { env })).stderr).toContain('is damaged');
    expect(
      (await doorward(['restore', file], { env: { ...env, DOORWARD_SECRET: 'other' } })).stderr,
    ).toContain('is not the one');
    expect(await doorward(['restore', file], { env })).toMatchObject({ code: 0, stderr: '' });
  });
});

test.runIf(process.platform === 'linux')(
  'the service unit is written with the settings, quoted, and is removed again',
  async () => {
    const HOME = scratchFolder('home');
    // With nothing on PATH, no service manager of this machine is called.
    const env = {
      HOME,
      PATH: HOME,
      DOORWARD_DATA_DIR: join(HOME, 'my 100% data'),
      DOORWARD_TOKEN: 'not-for-the-server',
    };
    const unit = join(HOME, '.config/systemd/user/doorward.service');
    expect((await doorward(['service', 'install', '--port', '9000'], { env })).stdout).toContain(
      'NOT started',
    );
    const text = readFileSync(unit, 'utf8');
    expect(text).toMatch(/^ExecStart=".*" ".*doorward\.js" "serve"$/m);
    expect(text).toContain(`Environment="DOORWARD_DATA_DIR=${HOME}/my 100%% data"\nEnvironment="PORT=9000"`);
    expect(text).not.toContain('not-for-the-server');
    await doorward(['service', 'uninstall'], { env });
    expect(existsSync(unit)).toBe(false);
  },
);

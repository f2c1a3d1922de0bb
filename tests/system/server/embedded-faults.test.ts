import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { openEmbedded } from '@/lib/db/embedded';
import { problemFromDatabase } from '@/lib/db/faults';
import { migratedDataFolder } from '../../support/data-folder';
import { audit, SOUND, startLoad } from '../../support/load';
import { bash, doorward, startServer } from '../../support/server';
import { smallDisk } from '../../support/small-disk';

test('after kill -9 under load, all that was acknowledged is there and the ledger verifies', {
  timeout: 240_000,
}, async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const tenant = await server.newTenant();
  const load = startLoad(tenant);
  for (let kill = 0; kill < 2; kill++) {
    await load.progress(60);
    await server.stop('SIGKILL');
    await server.restart();
  }
  await load.progress(10);
  expect(await audit(tenant, await load.stop())).toMatchObject(SOUND);
});

async function smallDataFolder(skip) {
  const disk = smallDisk(skip);
  cpSync(await migratedDataFolder(), disk.folder, { recursive: true });
  return disk;
}

test('a full disk refuses with a 503, loses nothing, and ends when there is room', {
  timeout: 240_000,
}, async ({ skip }) => {
  const disk = await smallDataFolder(skip);
  const server = await startServer({ env: { DOORWARD_DATA_DIR: disk.folder } });
  onTestFinished(() => server.stop());
  const tenant = await server.newTenant();

  disk.fill();
  const load = startLoad(tenant, 2);
  const propose = () => tenant.agent.send('POST', '/v1/requests', bash('ls'));
  await expect
    .poll(async () => (await propose()).body.code, { timeout: 60_000, interval: 10 })
    .toBe('disk_full');

  disk.makeRoom();
  await load.progress(20);
  expect(await audit(tenant, await load.stop())).toMatchObject(SOUND);
});

test('a full disk shows in /health, and is named when it stops a start', { timeout: 240_000 }, async ({
  skip,
}) => {
  const disk = await smallDataFolder(skip);
  const env = { DOORWARD_DATA_DIR: disk.folder };
  const server = await startServer({ env });
  onTestFinished(() => server.stop());
  const tenant = await server.newTenant();

  disk.fill();
  expect((await tenant.admin.send('GET', '/health')).body).toMatchObject({ status: 503, code: 'disk_full' });
  disk.makeRoom();
  expect((await tenant.admin.send('GET', '/health')).status).toBe(200);

  const { id } = await tenant.submit(bash('ls'));
  await server.stop('SIGKILL');
  disk.fill();
  // Whether recovery needs room depends on where the log stands. Making a database always does.
  const another = join(disk.folder, 'another');
  expect(await doorward(['serve', '--port', '0'], { env: { DOORWARD_DATA_DIR: another } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`The disk that holds ${another} is full`),
  });
  disk.makeRoom();
  await server.restart();
  expect((await tenant.admin.get(`/v1/requests/${id}`)).status).toBe('allowed');
});

test('the embedded database comes back by itself from a crash for want of room for its log', {
  timeout: 240_000,
}, async ({ skip }) => {
  const disk = await smallDataFolder(skip);
  const database = await openEmbedded(disk.folder);
  onTestFinished(() => database.close());
  const insert = (n) => database.transaction((tx) => tx.execute(sql`insert into notes values (${n})`));
  await database.query('create table notes (n integer)');
  await insert(1);

  disk.fill();
  await database.query('select pg_switch_wal()');
  for (const n of [2, 3]) expect((await insert(n).catch(problemFromDatabase)).code).toBe('disk_full');

  disk.makeRoom();
  await insert(4);
  expect(await database.query('select n from notes order by n')).toEqual([{ n: 1 }, { n: 4 }]);
});

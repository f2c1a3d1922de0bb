// Postgres as people really run it: with others' privileges, behind a pooler, moved, frozen and full.
import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { audit, SOUND, startLoad } from '../../support/load';
import { pgbouncerProgram, startPgBouncer } from '../../support/pgbouncer';
import { newDatabase, postgresPrograms, startPostgres } from '../../support/postgres-server';
import { scratchFolder } from '../../support/scratch';
import { bash, caller, doorward, RISKY, startServer } from '../../support/server';
import { smallDisk } from '../../support/small-disk';

const DOORWARD_SECRET = 'the same on every start';

async function query(url, text) {
  const sql = postgres(url, { max: 1, onnotice: () => undefined });
  return sql.unsafe(text).finally(() => sql.end());
}

async function serve(DATABASE_URL, env) {
  const server = await startServer({ env: { DATABASE_URL, DOORWARD_SECRET, ...env } });
  onTestFinished(() => server.stop('SIGKILL'));
  return server;
}

async function ownPostgres(options) {
  const database = await startPostgres(options);
  onTestFinished(() => database.stop());
  return database;
}

/** All that a role may do with what is in the database. */
const reachOf = async (url, role) =>
  (
    await query(
      url,
      `select relname || ' ' || action as what
        from pg_class, unnest(array['select', 'insert', 'update', 'delete', 'truncate']) action
        where relkind = 'r' and relnamespace::regnamespace::text in ('public', 'drizzle')
          and has_table_privilege('${role}', oid, action)
      union select proname from pg_proc
        where pronamespace = 'public'::regnamespace and has_function_privilege('${role}', oid, 'execute')
      order by 1`,
    )
  ).map(({ what }) => what);

describe.skipIf(!postgresPrograms)('a Postgres server', { timeout: 180_000 }, () => {
  let shared;
  beforeAll(async () => {
    shared = await startPostgres();
  });
  afterAll(() => shared.stop());

  test('gives another role nothing of ours, whatever its default privileges or earlier grants', async () => {
    const url = await newDatabase(shared.url);
    await query(
      url,
      `create role anon login;
      create table theirs (n integer);
      grant select on theirs to anon;
      alter default privileges grant all on functions to anon;
      alter default privileges grant all on tables to anon`,
    );
    const server = await serve(url);
    expect(await reachOf(url, 'anon')).toEqual(['theirs select']);

    await query(
      url,
      'grant all on all functions in schema public to anon, public; grant all on users to anon',
    );
    await server.restart();
    expect(await reachOf(url, 'anon')).toEqual(['theirs select']);
    const asAnon = Object.assign(new URL(url), { username: 'anon' }).href;
    await expect(query(asAnon, `select doorward_find_user('admin@example.test')`)).rejects.toThrow(
      'permission denied',
    );
  });

  test('can be moved by pg_dump with no owners or privileges, to one that lacks our role', async () => {
    const from = await newDatabase(shared.url);
    const before = await serve(from);
    const tenant = await before.newTenant();
    const held = await tenant.submit(bash(RISKY));
    await before.stop();

    const { url: to } = await ownPostgres();
    // PATH may hold links to only some of the programs.
    const programs = dirname(realpathSync(join(postgresPrograms, 'initdb')));
    const dump = execFileSync(join(programs, 'pg_dump'), ['--no-owner', '--no-acl', from]);
    execFileSync(join(programs, 'psql'), ['--no-psqlrc', to], { input: dump, stdio: 'pipe' });
    const operator = caller((await serve(to)).url, tenant.operator.token);
    const decision = { verdict: 'approve', digest: held.digest };
    expect((await operator.post(`/v1/requests/${held.id}/decision`, decision)).status).toBe('approved');

    const policies = 'select * from pg_policies order by tablename, policyname';
    expect([...(await query(to, policies))]).toEqual([...(await query(from, policies))]);
    expect(await reachOf(to, 'doorward_app')).toEqual(await reachOf(from, 'doorward_app'));
    expect(await reachOf(to, 'public')).toEqual([]);
  });

  test('that refuses the start has its reason passed on, with a remedy that works', async () => {
    const { url } = await ownPostgres();
    for (const statement of ['create role keeper login', 'create database doorward owner keeper'])
      await query(url, statement);
    const asKeeper = (pathname) => Object.assign(new URL(url), { username: 'keeper', pathname }).href;
    const failureAt = async (DATABASE_URL) => {
      const env = { DATABASE_URL, DOORWARD_DATA_DIR: scratchFolder('data') };
      const { code, stderr } = await doorward(['serve', '--port', '0'], { env });
      expect(code).toBe(1);
      expect(stderr).not.toContain('Failed query');
      return stderr;
    };
    expect(await failureAt(asKeeper('postgres'))).toContain('permission denied for database postgres');
    const failure = await failureAt(asKeeper('doorward'));
    expect(failure).toMatch(/permission denied to create role.*CREATEROLE/);

    await query(url, /run: (.*)/.exec(failure)[1].replace('<that user>', 'keeper'));
    const tenant = await (await serve(asKeeper('doorward'))).newTenant();
    expect((await tenant.submit(bash('ls'))).status).toBe('allowed');
  });

  describe.skipIf(!pgbouncerProgram)('behind PgBouncer', () => {
    async function pooled(mode) {
      const direct = await newDatabase(shared.url);
      const { url, stop } = await startPgBouncer(direct, mode);
      onTestFinished(stop);
      return { direct, url };
    }

    async function expectSoundUnderLoad(tenant) {
      const load = startLoad(tenant);
      await load.progress(40);
      expect(await audit(tenant, await load.stop())).toMatchObject(SOUND);
    }

    test.each([
      ['session', () => ({})],
      ['transaction', (direct) => ({ DATABASE_LISTEN_URL: direct })],
    ])("in %s mode, it records, and one replica hears of another's request", async (mode, listening) => {
      const { direct, url } = await pooled(mode);
      const env = { DOORWARD_POOL_SIZE: '5', ...listening(direct) };
      const [one, other] = await Promise.all([serve(url, env), serve(url, env)]);
      const tenant = await one.newTenant();
      await expectSoundUnderLoad(tenant);

      const stream = await fetch(`${other.url}/v1/events`, { headers: { 'x-api-key': tenant.admin.token } });
      const { id } = await tenant.submit(bash('ls'));
      let text = '';
      for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
        text += chunk;
        if (text.includes(id)) break;
      }
      expect(text).toContain(id);
      expect(one.log() + other.log()).not.toContain('"level":"error"');
    });

    test('in transaction mode with no direct address, it records, and says what is missing', async () => {
      const server = await serve((await pooled('transaction')).url);
      await expectSoundUnderLoad(await server.newTenant());
      await expect.poll(server.log, { timeout: 20_000 }).toContain('Set DATABASE_LISTEN_URL');
      expect(server.log()).not.toContain('"level":"error"');
    });
  });

  test('that is frozen gets calls a 503, records none of them, and is used again when it wakes', async () => {
    const url = await newDatabase(shared.url);
    const tenant = await (await serve(url)).newTenant();
    await tenant.submit(bash('ls'));
    const calls = () =>
      Promise.all([
        tenant.admin.send('GET', '/health'),
        tenant.agent.send('POST', '/v1/requests', bash('pwd')),
      ]);

    shared.signal('SIGSTOP');
    try {
      for (const { body } of [...(await calls()), ...(await calls())])
        expect(body).toMatchObject({ status: 503, code: 'database_unavailable' });
    } finally {
      shared.signal('SIGCONT');
    }
    await expect
      .poll(async () => (await tenant.admin.send('GET', '/health')).status, { timeout: 20_000 })
      .toBe(200);
    expect((await tenant.admin.get('/v1/requests')).items).toHaveLength(1);

    // A server that is only slow is waited for.
    const locked = query(url, 'begin; lock table requests; select pg_sleep(5); commit');
    await expect
      .poll(() => query(url, `select from pg_stat_activity where wait_event = 'PgSleep'`))
      .toHaveLength(1);
    expect((await tenant.submit(bash('pwd'))).status).toBe('allowed');
    await locked;
  });

  test('whose disk is full shows in /health', async ({ skip }) => {
    const disk = smallDisk(skip);
    const { url } = await serve((await ownPostgres({ folder: disk.folder })).url);
    const health = async () => (await caller(url).send('GET', '/health')).body;
    disk.fill();
    expect(await health()).toMatchObject({ status: 503, code: 'disk_full' });
    disk.makeRoom();
    expect(await health()).toMatchObject({ ok: true });
  });
});

import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import postgres from 'postgres';
import { freePort, ordinaryOwnerOf, scratchFolder } from './scratch';

const DEBIAN = '/usr/lib/postgresql';

/** The folder of Postgres's server programs, if they are installed. */
export const postgresPrograms = [
  ...(process.env.PATH ?? '').split(delimiter),
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []),
].find((folder) => existsSync(join(folder, 'initdb')));

/** Makes an empty database on a server, and returns its URL. */
export async function newDatabase(serverUrl) {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  const sql = postgres(serverUrl, { max: 1 });
  await sql.unsafe(`create database ${name}`);
  await sql.end();
  return Object.assign(new URL(serverUrl), { pathname: name }).href;
}

/** A throwaway Postgres server on loopback. */
export async function startPostgres({ folder = scratchFolder('postgres'), settings = [], initdb = [] } = {}) {
  if (!postgresPrograms) throw new Error('No Postgres server is installed: initdb was not found.');
  // Postgres refuses to run as root.
  const account = ordinaryOwnerOf(folder);
  const run = (program, ...args) =>
    promisify(execFile)(join(postgresPrograms, program), args, { ...account, cwd: folder });
  const data = join(folder, 'data');
  const port = await freePort();
  const options = [`port=${port}`, 'listen_addresses=127.0.0.1', "unix_socket_directories=''", ...settings];
  const control = (...args) => run('pg_ctl', '-D', data, '-w', '-l', join(folder, 'log'), ...args);
  const start = () => control('-o', options.map((option) => `-c ${option}`).join(' '), 'start');
  const stop = (mode = 'immediate') => control('-m', mode, 'stop');

  await run(
    'initdb',
    '-D',
    data,
    '-U',
    'postgres',
    '-A',
    'trust',
    '-E',
    'UTF8',
    '--no-locale',
    '--no-sync',
    ...initdb,
  );
  await start();

  /** Signals this server's first process and then its children, which have process groups of their own. */
  function signal(name) {
    const [pid] = readFileSync(join(data, 'postmaster.pid'), 'utf8').split('\n');
    process.kill(Number(pid), name);
    const children = execFileSync('pgrep', ['-P', pid], { encoding: 'utf8' }).trim().split('\n');
    for (const child of children) process.kill(Number(child), name);
  }
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, start, stop, signal };
}

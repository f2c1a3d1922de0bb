import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { freePort, ordinaryOwnerOf, scratchFolder } from './scratch';

export const pgbouncerProgram = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find((path) => existsSync(path));

/** A throwaway PgBouncer on loopback in front of a database, with its defaults but for the mode. */
export async function startPgBouncer(databaseUrl, mode) {
  const { hostname, port, username } = new URL(databaseUrl);
  const folder = scratchFolder('pgbouncer');
  const listenPort = await freePort();
  writeFileSync(join(folder, 'users'), `"${username}" ""\n`);
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    `[databases]
* = host=${hostname} port=${port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${listenPort}
unix_socket_dir =
auth_type = trust
auth_file = users
pool_mode = ${mode}
`,
  );
  const child = spawn(pgbouncerProgram, ['pgbouncer.ini'], { cwd: folder, ...ordinaryOwnerOf(folder) });
  const closed = once(child, 'close');
  let log = '';
  await new Promise((resolve, reject) => {
    closed.then(() => reject(new Error(`PgBouncer ended:\n${log}`)));
    child.stderr.on('data', (text) => {
      log += text;
      if (log.includes('process up')) resolve();
    });
  });
  return {
    url: Object.assign(new URL(databaseUrl), { port: listenPort }).href,
    stop: () => child.kill('SIGKILL') && closed,
  };
}

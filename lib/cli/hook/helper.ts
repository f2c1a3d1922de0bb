// The resident helper: one user's hooks, run in a process that is already warm. `bin/via-helper.sh` calls it, and
// runs the hook itself on anything but a whole answer, so this may decline a call or die at any moment.
import { once } from 'node:events';
import { chmodSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { decodeText } from '../files';
import { packageRoot } from '../folders';
import { printable } from '../terminal';
import type { Caller } from './caller';
import { runHook } from './run';
import { processSettings } from './start-helper';

const SOCKET = 'socket';
const IDLE_MS = 15 * 60_000;
const BEAT_MS = 1_000;

/** Fields that end in a NUL: two process ids, the folder, the counted arguments, the environment; then the input. */
function parseCall(body: Buffer) {
  let at = 0;
  function field(): string {
    const [start, end] = [at, body.indexOf(0, at)];
    if (end < 0) throw new Error('The call is cut short.');
    at = end + 1;
    return body.toString('utf8', start, end);
  }
  const pids = [Number(field()), Number(field())];
  const cwd = field();
  const args = Array.from({ length: Number(field()) }, field);
  const env: Caller['env'] = {};
  for (let entry = field(); entry !== ''; entry = field()) {
    const equals = entry.indexOf('=');
    env[entry.slice(0, equals)] = entry.slice(equals + 1);
  }
  return { pids, cwd, args, env, input: body.subarray(at) };
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function serveCall(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const { pids, cwd, args, env, input } = parseCall(await buffer(incoming));
  // A caller that we cannot see is in a container, where its paths mean other files.
  if (!pids.every(isRunning)) throw new Error('The caller is out of sight.');
  if (JSON.stringify(processSettings(env)) !== JSON.stringify(processSettings(process.env)))
    throw new Error('The caller trusts other certificates.');

  const send = (line: string) => outgoing.write(`${line}\n`);
  const cleanUps = new Set<() => Promise<void>>();
  const beat = setInterval(() => {
    if (!outgoing.destroyed && pids.every(isRunning)) return void send('working');
    for (const cleanUp of cleanUps) void cleanUp();
    cleanUps.clear();
  }, BEAT_MS);

  send(`began ${Date.now()}`);
  const code = await runHook(args, {
    cwd,
    env,
    pid: pids[0],
    readInput: async () => decodeText(input),
    log: (text) => void send(printable(text).replace(/^/gm, 'log ')),
    reply: async (text) => void send(`reply ${text.trimEnd()}`),
    onAbandoned(cleanUp) {
      cleanUps.add(cleanUp);
      return () => cleanUps.delete(cleanUp);
    },
  }).finally(() => clearInterval(beat));
  outgoing.end(`exit ${code}\n`);
}

/** Changes when the file is replaced. */
function stampOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.mtimeMs}`;
}

/** Serves in its working folder until it is idle, another helper takes the socket, or Doorward is upgraded. */
export async function serveHooks(): Promise<number> {
  const program = join(packageRoot(), 'dist', 'cli', 'hook.cjs');
  const version = stampOf(program);
  let lastCall = Date.now();
  const server = createServer((incoming, outgoing) => {
    lastCall = Date.now();
    if (stampOf(program) !== version) outgoing.destroy();
    else serveCall(incoming, outgoing).catch(() => outgoing.destroy());
  });

  // Renamed into place, so that of two that start at once the later one serves and the other leaves.
  const draft = `${SOCKET}-${process.pid}`;
  await once(server.listen(draft), 'listening');
  chmodSync(draft, 0o600);
  const socket = stampOf(draft);
  writeFileSync('pid', `${process.pid}\n`);
  renameSync(draft, SOCKET);

  const watch = setInterval(() => {
    const isOurs = stampOf(SOCKET) === socket;
    if (isOurs && stampOf(program) === version && Date.now() - lastCall < IDLE_MS) return;
    clearInterval(watch);
    if (isOurs) for (const file of [SOCKET, 'pid']) rmSync(file, { force: true });
    server.close();
  }, BEAT_MS);
  await Promise.all([once(server, 'close'), import('./look')]);
  return 0;
}

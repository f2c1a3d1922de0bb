// The built product as a process of its own. Run `npm run build` first.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ADMIN_SETTINGS, createTenant } from './api';
import { emptyDataFolder, migratedDataFolder } from './data-folder';
import { SHORT_RUN_FLAGS } from './node-flags.mjs';
import { root, scratchFolder } from './scratch';

export * from './api';

export const bin = join(root, 'bin/doorward.js');

/** Benchmarks start servers here too, and must measure them as users run them. */
const isTest = 'VITEST' in process.env || 'TEST_WORKER_INDEX' in process.env;
const nodeArgs = [...(isTest ? SHORT_RUN_FLAGS : []), bin];
const newDataFolder = isTest ? migratedDataFolder : emptyDataFolder;

/** An environment that inherits nothing of the developer's own set-up. */
export const cleanEnv = (env = {}) => ({ PATH: process.env.PATH, HOME: scratchFolder('home'), ...env });

/** Runs a `doorward` command to its end. */
export async function doorward(args, { env, input = '', cwd } = {}) {
  const child = spawn(process.execPath, [...nodeArgs, ...args], { env: cleanEnv(env), cwd });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => undefined).end(input);
  const [code] = await once(child, 'close');
  return { code, ...output };
}

/** Starts `doorward serve` on a free port. `restart` brings it back on the same port and data. */
export async function startServer({
  env = {},
  args = [],
  command = [process.execPath, ...nodeArgs],
  spawnOptions,
} = {}) {
  const dataDir = env.DOORWARD_DATA_DIR ?? (env.DATABASE_URL ? scratchFolder('data') : await newDataFolder());
  const settings = cleanEnv({ ...ADMIN_SETTINGS, PORT: '0', ...env, DOORWARD_DATA_DIR: dataDir });
  let child;
  let log = '';

  async function launch() {
    const from = log.length;
    child = spawn(command[0], [...command.slice(1), 'serve', ...args], {
      env: settings,
      cwd: settings.HOME,
      ...spawnOptions,
    });
    const orphanGuard = child.kill.bind(child, 'SIGKILL');
    process.once('exit', orphanGuard);
    await new Promise((resolve, reject) => {
      child.once('close', (code) => {
        process.off('exit', orphanGuard);
        reject(new Error(`The server ended with code ${code}:\n${log.slice(from)}`));
      });
      for (const pipe of [child.stdout, child.stderr]) {
        pipe.setEncoding('utf8').on('data', (text) => {
          log += text;
          if (text.includes('is ready at')) resolve();
        });
      }
    });
    if (settings.PORT === '0') settings.PORT = /is ready at \S+:(\d+)/.exec(log)[1];
  }

  async function stop(signal = 'SIGTERM') {
    if (child.exitCode !== null || child.signalCode !== null) return child.exitCode;
    child.kill(signal);
    return (await once(child, 'close'))[0];
  }

  await launch();
  const url = `http://localhost:${settings.PORT}`;
  return {
    url,
    dataDir,
    pid: () => child.pid,
    log: () => log,
    stop,
    restart: () => stop().then(launch),
    newTenant: (name) => createTenant(url, name),
  };
}

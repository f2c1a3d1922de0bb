import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRecord } from '@/lib/core/json';
import { oneOf, parseCommand, wholeNumber } from '../args';
import { readCache, readIfPresent, writePrivate } from '../files';
import { stateFolder } from '../folders';
import { callGateway } from '../hook/gateway';
import { localPolicyFor } from '../hook/local-policy';
import { paint, print } from '../terminal';
import { birthOf, holderOf, isListening } from './processes';

const PROVIDERS = ['laya', 'lgh'] as const;
type Provider = (typeof PROVIDERS)[number];
const USUAL_PORTS: Record<Provider, number> = { laya: 8000, lgh: 8765 };
const NAMES: Record<Provider, string> = { laya: "Laya's server", lgh: 'The LGH daemon' };
const STOP_PATIENCE_MS = 10_000;

interface Address {
  provider: Provider;
  host: string;
  port: number;
}
type Started = Address & { pid: number; birth: string };

const recordPath = () => join(stateFolder(), 'daemon.json');
const logPath = () => join(stateFolder(), 'daemon.log');
const urlOf = ({ host, port }: Address) => `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
const isAlive = ({ pid, birth }: Started) => birthOf(pid) === birth;

function running(): Started | undefined {
  const started = readCache<Started>(recordPath());
  return started?.birth && isAlive(started) ? started : undefined;
}

const addressFlags = {
  provider: { type: 'string' },
  host: { type: 'string' },
  port: { type: 'string' },
} as const;

const layaSettings = async () => (await localPolicyFor(process.env, [])).settings?.laya ?? {};

/** From the flags, then DOORWARD_SENSOR_URL, then LGH's `laya.daemon_url`, then the provider's usual port. */
async function addressFrom(flags: { provider?: string; host?: string; port?: string }): Promise<Address> {
  const given = process.env.DOORWARD_SENSOR_URL;
  const { daemon_url } = await layaSettings();
  const known = URL.canParse(given || daemon_url || '') ? new URL(given || daemon_url || '') : undefined;
  const usual = (!given && daemon_url) || known?.port === `${USUAL_PORTS.lgh}` ? 'lgh' : 'laya';
  const provider = oneOf('--provider', flags.provider ?? usual, PROVIDERS);
  const url = given || provider === usual ? known : undefined;
  const port = wholeNumber('--port', flags.port ?? (url?.port || `${USUAL_PORTS[provider]}`), 1, 65_535);
  return { provider, host: flags.host ?? url?.hostname.replace(/[[\]]/g, '') ?? '127.0.0.1', port };
}

/** Which sensor answers at an address: each protocol has its own reply to `/health`. */
async function sensorAt(url: string): Promise<string | undefined> {
  const health = await callGateway({ url }, 'GET', '/health').catch(() => undefined);
  if (!isRecord(health)) return undefined;
  if (health.ok === true && 'model' in health)
    return `${NAMES.lgh} (${health.model ?? 'no model loaded yet'})`;
  return health.status === 'ok' ? NAMES.laya : undefined;
}

export async function status(args: string[]): Promise<number> {
  const { values } = parseCommand(args, addressFlags);
  const started = running();
  const configured = started ? urlOf(started) : process.env.DOORWARD_SENSOR_URL?.replace(/\/$/, '');
  const url = (Object.keys(values).length === 0 && configured) || urlOf(await addressFrom(values));
  const ours = started && urlOf(started) === url ? ` (pid ${started.pid}; log: ${logPath()})` : '';
  const sensor = await sensorAt(url);
  if (sensor) print(paint('green', `${sensor} is running at ${url}`), ours);
  else if (ours) print(`The sensor has started, but does not answer at ${url} yet${ours}.`);
  else print(`No sensor answers at ${url}: it is not running. "doorward daemon start" starts one.`);
  return sensor ? 0 : 1;
}

async function launch(address: Address, device: string, given: string[]): Promise<Started> {
  const { provider, host, port } = address;
  const lgh = ['python3', '-m', 'lgh.daemon', '--host', host, '--port', `${port}`, '--device', device];
  const [program = '', ...rest] = given.length > 0 ? given : provider === 'lgh' ? lgh : ['laya-serve'];
  const settings = { LAYA_HOST: host, LAYA_PORT: `${port}`, LAYA_DEVICE: device };
  mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
  const log = openSync(logPath(), 'w', 0o600);
  const child = spawn(program, rest, {
    env: { LAYA_MODELS: 'typed-decisions', ...process.env, ...settings },
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  await once(child, 'spawn').catch((error) => {
    throw new Error(`Cannot start ${program} (${error.code}). Install Laya, or give its command after "--".`);
  });
  child.unref();
  const pid = child.pid as number;
  const started = { ...address, pid, birth: birthOf(pid) ?? 'ended' };
  writePrivate(recordPath(), JSON.stringify(started));
  return started;
}

export async function start(args: string[]): Promise<number> {
  const flags = { ...addressFlags, device: { type: 'string' }, wait: { type: 'string' } } as const;
  const { values, positionals } = parseCommand(args, flags, ['[COMMAND...]']);
  const address = await addressFrom(values);
  const deadline = Date.now() + wholeNumber('--wait', values.wait ?? '120') * 1000;
  const url = urlOf(address);

  const earlier = running();
  if (earlier) {
    print(`${NAMES[earlier.provider]} is already running at ${urlOf(earlier)} (pid ${earlier.pid}).`);
    return urlOf(earlier) === url ? 0 : 1;
  }
  if (await isListening(address.host, address.port)) {
    const sensor = await sensorAt(url);
    const advice = sensor
      ? `${sensor} answers there: use it, or stop it.`
      : 'Stop it, or choose another --port.';
    throw new Error(`Port ${address.port} is already held by ${holderOf(address.port)}. ${advice}`);
  }

  const started = await launch(address, values.device ?? (await layaSettings()).device ?? 'cpu', positionals);
  while (isAlive(started)) {
    const sensor = await sensorAt(url);
    if (sensor) {
      print(paint('green', `${sensor} is running at ${url}`), ` (pid ${started.pid}).`);
      print(`To use it, set the policy's sensor.provider to "${address.provider}" and sensor.url to ${url}.`);
      return 0;
    }
    if (Date.now() > deadline)
      throw new Error(
        `The sensor (pid ${started.pid}) does not answer yet, and goes on loading. See ${logPath()}.`,
      );
    await sleep(200);
  }
  rmSync(recordPath(), { force: true });
  const lastWords = readIfPresent(logPath())?.trimEnd().split('\n').slice(-10).join('\n');
  throw new Error(`The sensor ended before it answered. The end of ${logPath()}:\n${lastWords}`);
}

export async function stop(args: string[]): Promise<number> {
  parseCommand(args, addressFlags);
  const started = running();
  if (started) {
    // The negative id is its process group, which takes in the workers that it started.
    process.kill(-started.pid, 'SIGTERM');
    for (const deadline = Date.now() + STOP_PATIENCE_MS; isAlive(started) && Date.now() < deadline; )
      await sleep(50);
    if (isAlive(started)) process.kill(-started.pid, 'SIGKILL');
  }
  rmSync(recordPath(), { force: true });
  print(started ? `Stopped the sensor (pid ${started.pid}).` : 'No sensor that Doorward started is running.');
  return 0;
}

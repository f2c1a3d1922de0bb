import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ensureDataFolder } from '@/lib/runtime/data-folder';
import { dataDir, setting } from '@/lib/runtime/settings';
import { oneOf, parseCommand, wholeNumber } from '../args';
import { writePrivate } from '../files';
import { ownProgram } from '../program';
import { print } from '../terminal';
import { LAUNCHD_LABEL, launchdAgent, type Service, systemdUnit } from './service-files';

/** The server's own settings, less the CLI's keys and the first admin's password, which it has no need to keep. */
const CARRIED =
  /^(PORT|DATABASE_URL|LS_WEB_TOKEN|DOORWARD_(?!PACKAGE_ROOT|TOKEN$|ADMIN_(EMAIL|PASSWORD))\w+)$/;

function managerFor(service: Service) {
  if (process.platform === 'darwin') {
    const path = join(homedir(), 'Library', 'LaunchAgents', `${LAUNCHD_LABEL}.plist`);
    const log = join(dataDir(), 'server.log');
    return {
      path,
      text: launchdAgent(service, log),
      start: [['launchctl', 'load', '-w', path]],
      stop: ['launchctl', 'unload', '-w', path],
      hint: `Its log, with the setup link of a first start, is ${log}.`,
    };
  }
  if (process.platform !== 'linux') throw new Error('A service can be installed on Linux and macOS only.');
  const systemctl = (...words: string[]) => ['systemctl', '--user', ...words];
  return {
    path: join(
      setting('XDG_CONFIG_HOME') ?? join(homedir(), '.config'),
      'systemd',
      'user',
      'doorward.service',
    ),
    text: systemdUnit(service),
    start: [systemctl('daemon-reload'), systemctl('enable', 'doorward'), systemctl('restart', 'doorward')],
    stop: systemctl('disable', '--now', 'doorward'),
    hint: 'Its log, with the setup link of a first start: journalctl --user -u doorward\nTo keep it running after you log out: loginctl enable-linger',
  };
}

const succeeds = ([program = '', ...args]: string[]) =>
  spawnSync(program, args, { stdio: 'ignore' }).status === 0;

export async function run(args: string[]): Promise<number> {
  const flags = { host: { type: 'string' }, port: { type: 'string' }, print: { type: 'boolean' } } as const;
  const { values, positionals } = parseCommand(args, flags, ['ACTION']);
  const action = oneOf('ACTION', positionals[0], ['install', 'uninstall']);
  const env: Service['env'] = {};
  for (const [name, value] of Object.entries(process.env)) if (value && CARRIED.test(name)) env[name] = value;
  env.DOORWARD_DATA_DIR = dataDir();
  if (values.host) env.DOORWARD_HOST = values.host;
  if (values.port) env.PORT = String(wholeNumber('--port', values.port, 1, 65_535));
  const manager = managerFor({
    command: [...ownProgram(), 'serve'],
    env,
  });

  if (values.print) print(manager.text);
  else if (action === 'uninstall') {
    succeeds(manager.stop);
    rmSync(manager.path, { force: true });
    print(`Removed ${manager.path}. The data in ${dataDir()} is untouched.`);
  } else {
    ensureDataFolder();
    writePrivate(manager.path, manager.text);
    print(`Wrote ${manager.path}.`);
    if (manager.start.every(succeeds)) print(`The service is started. ${manager.hint}`);
    else
      print(
        `It is NOT started: the service manager did not answer. Start it with:\n${manager.start.map((words) => `  ${words.join(' ')}`).join('\n')}`,
      );
  }
  return 0;
}

import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { messageOf } from '@/lib/core/errors';
import { sleep } from '@/lib/core/retry';
import type { Collected, NewConnection } from '@/lib/wire/access';
import { oneOf, parseCommand } from '../args';
import { openInBrowser } from '../browser';
import { serverUrl } from '../connection';
import { callGateway, isGatewayError, persistently } from '../hook/gateway';
import { paint, print, warn } from '../terminal';
import { CLIENTS, type Client, CODING_CLIENTS } from './clients';
import { run as installHooks } from './install';

/** Its settings folder is there, or its program. */
function isOnThisMachine(client: Client): boolean {
  const programs = (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => ['', '.exe', '.cmd'].map((ending) => join(folder, client + ending)));
  return [dirname(CODING_CLIENTS[client].hooksFile(process.env)), ...programs].some((path) =>
    existsSync(path),
  );
}

function begin(url: string): Promise<NewConnection> {
  return callGateway<NewConnection>({ url }, 'POST', '/v1/connections').catch((error) => {
    if (!isGatewayError(error) || error.status !== 404) throw error;
    throw new Error(`${url} is not Doorward, or is too old for "connect". Use "install-hooks" with a key.`);
  });
}

async function collect(url: string, { device_code, expires_in, interval }: NewConnection) {
  const until = Date.now() + expires_in * 1000;
  const ask = () =>
    callGateway<Collected>({ url }, 'POST', '/v1/connections/collect', { body: { device_code } });
  while (Date.now() < until) {
    await sleep(interval * 1000);
    const key = (await persistently(until, ask))?.key;
    if (key) return key;
  }
  throw new Error('Nobody confirmed the code in time. Nothing was installed.');
}

export async function run(args: string[]): Promise<number> {
  const flags = { client: { type: 'string', multiple: true }, 'no-browser': { type: 'boolean' } } as const;
  const { values, positionals } = parseCommand(args, flags, ['URL']);
  const url = serverUrl(String(positionals[0]));
  const clients =
    values.client?.map((name) => oneOf('--client', name, CLIENTS)) ?? CLIENTS.filter(isOnThisMachine);
  if (clients.length === 0)
    throw new Error(
      `No coding agent was found on this machine. Name one with --client ${CLIENTS.join('|')}.`,
    );

  const connection = await begin(url);
  const address = `${url}/connect?${new URLSearchParams({ code: connection.user_code, machine: hostname() })}`;
  print(
    `To connect ${clients.map((client) => CODING_CLIENTS[client].name).join(', ')}, open:\n\n  ${address}\n`,
  );
  print('Sign in, and confirm the code ', paint('bold', connection.user_code), '. Waiting…');
  if (!values['no-browser'] && process.stdout.isTTY && !process.env.SSH_CONNECTION) openInBrowser(address);

  const { token, email, tenant_name } = await collect(url, connection);
  print(`\nThis machine's agents now work for ${email} in ${tenant_name}.`);
  let exitCode = 0;
  for (const client of clients) {
    print('');
    // One client's damaged settings must not leave the others unguarded.
    await installHooks(['--user', '--client', client, '--url', url, '--token', token]).catch((error) => {
      warn(paint('red', `${CODING_CLIENTS[client].name} is not connected. ${messageOf(error)}`));
      exitCode = 1;
    });
  }
  return exitCode;
}

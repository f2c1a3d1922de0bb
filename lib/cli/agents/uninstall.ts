import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseCommand } from '../args';
import { readCredentials, writeCredentials } from '../credentials';
import { print } from '../terminal';
import { announceHooks } from './announce';
import { CODING_CLIENTS } from './clients';
import { managedClients, uninstallManaged } from './managed';
import { isSpent, readSettings, withoutHooks, writeSettings } from './settings';
import { targetFlags, targetFrom } from './target';

function removeWithEmptyFolder(path: string): void {
  if (!existsSync(path)) return;
  rmSync(path);
  if (readdirSync(dirname(path)).length === 0 && lstatSync(dirname(path)).isDirectory())
    rmdirSync(dirname(path));
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseCommand(args, targetFlags);
  if (values.managed) return uninstallManaged(managedClients(values), values.root);
  const { client, path, companions, scope, owns } = targetFrom(values);
  const credentials = readCredentials();
  const before = readSettings(path);
  const after = withoutHooks(before);

  if (after === before) print(`${path} has no hooks of Doorward.`);
  else {
    const nothingLeft = isSpent(after, client) && !lstatSync(path).isSymbolicLink();
    if (!nothingLeft) writeSettings(path, after);
    else for (const file of [path, ...Object.keys(companions)]) removeWithEmptyFolder(file);
    print(`${CODING_CLIENTS[client].name} no longer asks Doorward ${scope}.`);
  }

  const key = credentials.agents.find(owns);
  if (key) {
    const isLast = !credentials.agents.some(
      (other) => !owns(other) && other.client === client && other.token === key.token,
    );
    const failure = isLast && (await announceHooks(key, client, true));
    if (failure) print(`The server was not told, and will see this machine fall silent. ${failure}`);
    writeCredentials({ ...credentials, agents: credentials.agents.filter((other) => !owns(other)) });
    print('Its key is gone from this machine. It stays valid until you revoke it in the console.');
  }
  return 0;
}

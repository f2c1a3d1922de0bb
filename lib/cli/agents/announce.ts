import { hostname } from 'node:os';
import { messageOf } from '@/lib/core/errors';
import type { InstallReport } from '@/lib/wire/access';
import type { Connection } from '../credentials';
import { packageVersion } from '../folders';
import { callGateway } from '../hook/gateway';

/** Tells the server that a client's hooks are in place on this machine, or gone. Gives why not, if it could not. */
export function announceHooks(
  connection: Connection,
  client: string,
  removed = false,
): Promise<string | undefined> {
  const body: InstallReport = {
    client,
    machine: hostname().slice(0, 100),
    version: packageVersion(),
    removed,
  };
  return callGateway(connection, 'POST', '/v1/installs', { body }).then(() => undefined, messageOf);
}

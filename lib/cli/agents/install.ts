import type { Mode } from '@/lib/core/vocabulary';
import type { Me } from '@/lib/wire/access';
import { parseCommand, wholeNumber } from '../args';
import { connectionFlags, DEFAULT_URL, keyText, serverUrl } from '../connection';
import { type Connection, credentialsPath, readCredentials, writeCredentials } from '../credentials';
import { UsageError } from '../errors';
import { callGateway, isAway } from '../hook/gateway';
import { localPolicyFor } from '../hook/local-policy';
import { fetchPolicy } from '../hook/policy-cache';
import { keyFolder } from '../hook/state';
import { paint, print, warn } from '../terminal';
import { announceHooks } from './announce';
import { CODING_CLIENTS, HOOK_TIMEOUT_SECONDS } from './clients';
import { installManaged, managedClients } from './managed';
import {
  obstaclesFor,
  readSettings,
  withHooks,
  withoutHooks,
  writeCompanions,
  writeSettings,
} from './settings';
import { targetFlags, targetFrom } from './target';

const MODE_NOTES: Record<Mode, string> = {
  shadow: 'calls are recorded, and nothing is stopped until you switch it to enforce on the Agents page',
  warn: 'the agent is warned of risky calls, and nothing is stopped',
  enforce: 'risky calls wait for a person',
};

/** Checks the key and caches its policy. Undefined if the server is away, which is no reason not to install. */
async function introduce(connection: Connection): Promise<Me['agent'] | undefined> {
  try {
    const { agent, scopes } = await callGateway<Me>(connection, 'GET', '/v1/me');
    if (!agent || !scopes.includes('request'))
      throw new Error(
        "That is not an agent's key: it lacks the scope `request`. Make one on the Agents page.",
      );
    await fetchPolicy(connection, keyFolder(process.env, connection.token));
    return agent;
  } catch (error) {
    if (!isAway(error)) throw error;
    warn(paint('yellow', error.message), ' Until it answers, the hooks judge with the default policy.');
    return undefined;
  }
}

/** LGH's sample file spells out its default of 30 s, which is too short to wait for a person. */
async function usualTimeout(): Promise<number> {
  const seconds = (await localPolicyFor(process.env, [])).settings?.hook_timeout_seconds ?? 0;
  return seconds > 30 ? Math.ceil(seconds) : HOOK_TIMEOUT_SECONDS;
}

/** With `--managed`, a key is for whoever runs the command: admin-level files can be read by all. */
function keepOwnKey(clients: string[], connection: Connection): void {
  const credentials = readCredentials();
  const others = credentials.agents.filter(({ client, project }) => project || !clients.includes(client));
  writeCredentials({
    ...credentials,
    agents: [...others, ...clients.map((client) => ({ client, ...connection }))],
  });
  print(`The key is kept in ${credentialsPath()}, for this user alone.`);
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseCommand(args, { ...targetFlags, ...connectionFlags, timeout: { type: 'string' } });
  const chosenTimeout = values.timeout ? wholeNumber('--timeout', values.timeout, 2, 7 * 86_400) : undefined;
  if (values.managed) {
    const clients = managedClients(values);
    const url = values.url && serverUrl(values.url);
    if (values.token !== undefined)
      keepOwnKey(clients, { url: url || DEFAULT_URL, token: keyText(values.token) });
    return installManaged(clients, values.root, { timeout: chosenTimeout, url });
  }
  const { client, project, path, companions, scope, owns } = targetFrom(values);
  const { name, afterChange, needsTrust } = CODING_CLIENTS[client];
  const timeout = chosenTimeout ?? (await usualTimeout());

  const credentials = readCredentials();
  const known = credentials.agents.find(owns);
  const url = serverUrl(values.url ?? (process.env.DOORWARD_URL || known?.url || DEFAULT_URL));
  const token =
    values.token ?? (process.env.DOORWARD_TOKEN || (known?.url === url ? known.token : undefined));
  if (token === undefined) throw new UsageError("--token is missing. The console's Agents page makes one.");
  const connection = { url, token: keyText(token) };

  const before = readSettings(path);
  const after = withHooks(before, client, timeout, { scope: project ? 'project' : 'user' });
  const agent = await introduce(connection);
  const others = credentials.agents.filter((key) => !owns(key));
  writeCredentials({ ...credentials, agents: [...others, { client, project, ...connection }] });
  const changed = JSON.stringify(after) !== JSON.stringify(before);
  if (changed) writeSettings(path, after);
  writeCompanions(companions);
  // The first call says the same, so a failure here loses nothing.
  if (agent) await announceHooks(connection, client);

  print(paint('green', `${name} asks Doorward at ${url} before each tool call ${scope}.`));
  print(`  Hooks  ${path}${changed ? '' : ' (already in place)'}`);
  print(`  Key    ${credentialsPath()}`);
  if (agent) print(`  Agent  ${agent.name}, in ${agent.mode} mode: ${MODE_NOTES[agent.mode]}`);

  const steps = obstaclesFor(client, project);
  if (needsTrust === 'always' || (needsTrust && project))
    steps.push(`Trust the folder when ${name} asks: until then it skips these hooks.`);
  if (afterChange && changed && withoutHooks(before) !== before) steps.push(afterChange);
  if (changed) steps.push(`Restart ${name} if it is running.`);
  if (changed && project) steps.push('The hooks name paths on this machine: leave them out of your commits.');
  if (steps.length > 0) print('\nLeft to do:');
  for (const step of steps) print(`  - ${step}`);
  return 0;
}

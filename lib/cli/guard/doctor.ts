import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { messageOf } from '@/lib/core/errors';
import type { Me } from '@/lib/wire/access';
import { CLIENTS, type Client, CODING_CLIENTS } from '../agents/clients';
import { wordsOf } from '../agents/command-line';
import { hookProgram, obstaclesFor, ourHandlers, readSettings } from '../agents/settings';
import { tryHook } from '../agents/trial';
import { parseCommand } from '../args';
import { type ConnectionFlags, connectionFlags, findConnection } from '../connection';
import { agentKeyFor, type Connection, credentialsPath, readCredentials } from '../credentials';
import { packageVersion, stateFolder } from '../folders';
import { callGateway, isAway, isGatewayError } from '../hook/gateway';
import { localPolicyFor, policyFilesFor } from '../hook/local-policy';
import { cachedPolicy, fetchPolicy } from '../hook/policy-cache';
import { spooled, uploadSpool } from '../hook/spool';
import { keyFolder } from '../hook/state';
import { counted } from '../plural';
import { lastingPath } from '../program';
import { ancestry } from '../repository';
import { paint, print } from '../terminal';

const MARKS = {
  ok: paint('green', 'ok    '),
  note: paint('yellow', 'note  '),
  fault: paint('red', 'FAULT '),
};
type Report = (level: keyof typeof MARKS, text: string) => void;

const UPLOAD_MS = 30_000;

/** Reports whether the server takes the key, and returns whose it is. */
async function checkKey(connection: Connection, label: string, report: Report): Promise<Me | undefined> {
  try {
    const me = await callGateway<Me>(connection, 'GET', '/v1/me');
    if (!me.tenant) throw new Error(`${connection.url} does not answer as Doorward does.`);
    report(
      'ok',
      `${label} is "${me.name}" of ${me.tenant.name} at ${connection.url} (${me.scopes.join(', ')}).`,
    );
    if (me.server.version !== packageVersion())
      report(
        'note',
        `The server is version ${me.server.version}, and this command line ${packageVersion()}.`,
      );
    if (!/^https:|^http:\/\/(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)/.test(connection.url))
      report('note', `Keys and commands travel to ${connection.url} unencrypted. Prefer https.`);
    return me;
  } catch (error) {
    if (isAway(error)) report('fault', `${error.message} Is the server running ("doorward serve")?`);
    else if (isGatewayError(error) && error.status === 401)
      report(
        'fault',
        `${label} is refused by ${connection.url}: ${error.message} Make a new key in the console.`,
      );
    else report('fault', `${label} could not be checked: ${messageOf(error)}`);
    return undefined;
  }
}

async function checkAgent(connection: Connection, label: string, report: Report): Promise<void> {
  const folder = keyFolder(process.env, connection.token);
  const me = await checkKey(connection, label, report);
  if (me && !me.agent) report('fault', `${label} lacks the scope \`request\`, so the hooks cannot use it.`);
  if (me?.agent) {
    const { mode, paused } = me.agent;
    report(
      mode === 'enforce' ? 'ok' : 'note',
      `Its mode is ${mode}${mode === 'enforce' ? '' : ': nothing is stopped'}.`,
    );
    if (paused || me.tenant.paused) report('note', 'It is paused: every call waits for a person.');
    await fetchPolicy(connection, folder);
    await uploadSpool(connection, folder, UPLOAD_MS);
  }
  if (!cachedPolicy(folder))
    report('note', 'No policy is cached: with the server away, the default one is used.');
  const [waiting, refused] = [spooled(folder), spooled(folder, '.refused')];
  if (waiting.length > 0)
    report('note', `${counted(waiting.length, 'record waits', 'records wait')} for upload.`);
  if (refused.length > 0)
    report('note', `The server refused ${counted(refused.length, 'record')}, such as ${refused[0]}.`);
}

/** What keeps an installed command from refusing a call, now or after an upgrade of Node. */
function faultOfCommand(client: Client, event: string, command: string, mayRun: boolean): string | undefined {
  const words = wordsOf(command);
  const paths = words.slice(0, words.indexOf('hook')).filter((word) => word.includes('/'));
  const gone = paths.find((path) => !existsSync(path));
  if (gone) return `runs ${gone}, which no longer exists, so every call is refused`;
  const passing = paths.find((path) => lastingPath(path) !== path);
  if (passing) return `runs ${passing}, which the next upgrade removes`;
  return mayRun ? tryHook(CODING_CLIENTS[client], event, command) : undefined;
}

/** `isOwn`: the person installed hooks there. A command that merely came with a repository is never started. */
function checkHooks(client: Client, project: string | undefined, isOwn: boolean, report: Report): boolean {
  const { hooksFile, events, failsClosed } = CODING_CLIENTS[client];
  const path = hooksFile(process.env, project);
  const settings = readSettings(path);
  const missing = Object.keys(events).filter((event) => ourHandlers(settings, event).length === 0);
  if (missing.length === Object.keys(events).length) return false;

  const again = `Run "doorward install-hooks --client ${client} ${project ? '--project' : '--user'}" again.`;
  const faults = obstaclesFor(client, project);
  if (missing.length > 0) faults.push(`${path} has no hook for ${missing.join(', ')}. ${again}`);
  const gates = Object.keys(events).filter((event) => events[event] === 'pre');
  const handlers = gates.flatMap((event) =>
    ourHandlers(settings, event).map((handler) => ({ event, handler })),
  );
  for (const { event, handler } of handlers) {
    const fault = faultOfCommand(client, event, handler.command, isOwn);
    if (fault) faults.push(`The hook in ${path} ${fault}. ${again}`);
    else if (!handler.command.includes(hookProgram()))
      report('note', `${path} runs another copy of Node or Doorward.`);
    if (handler.async === true)
      faults.push(`The hook in ${path} is "async", so it cannot stop a call. ${again}`);
    if (!failsClosed(handler)) faults.push(`If the hook in ${path} crashes, the call runs. ${again}`);
  }
  for (const fault of faults) report('fault', fault);
  if (faults.length === 0)
    report(
      'ok',
      `${CODING_CLIENTS[client].name} has the hooks, in ${path}.${isOwn ? ' They refused a trial call.' : ''}`,
    );
  return true;
}

/** Reports on one client, and returns whether it has hooks or a key here. */
async function checkClient(client: Client, report: Report): Promise<boolean> {
  const keys = readCredentials().agents.filter((key) => key.client === client);
  const stored = agentKeyFor(keys, [process.cwd()]);
  const projects = [undefined, stored?.project ?? process.cwd()];
  const places = new Map(
    projects.toReversed().map((project) => [CODING_CLIENTS[client].hooksFile(process.env, project), project]),
  );
  const isOwn = (project?: string) => project === undefined || project === stored?.project;
  const hooked =
    [...places.values()].filter((project) => checkHooks(client, project, isOwn(project), report)).length > 0;
  const name = CODING_CLIENTS[client].name;
  if (!hooked && stored)
    report('fault', `${name} has a key here, but no hooks. Run "doorward install-hooks" again.`);
  if (!hooked) return stored !== undefined;

  const { url, token } = findConnection({
    url: process.env.DOORWARD_URL || stored?.url,
    token: process.env.DOORWARD_TOKEN || stored?.token,
  });
  if (token && (stored || process.env.DOORWARD_TOKEN))
    await checkAgent({ url, token }, `${name}'s key`, report);
  else
    report(
      'fault',
      `${name} has hooks but no key, so no person can be asked. Run "doorward install-hooks" again.`,
    );
  return true;
}

function checkFolders(report: Report): void {
  const mode = statSync(credentialsPath(), { throwIfNoEntry: false })?.mode ?? 0;
  if (process.platform !== 'win32' && mode & 0o077)
    report('fault', `Other users can read ${credentialsPath()}. Run chmod 600 on it.`);
  const nearest = ancestry(stateFolder()).find((folder) => existsSync(folder)) ?? stateFolder();
  try {
    accessSync(`${nearest}/.`, constants.W_OK);
  } catch {
    report('fault', `${stateFolder()} cannot be written, so outcomes and offline records cannot be kept.`);
  }
}

async function checkLocalPolicy(report: Report): Promise<void> {
  const key = agentKeyFor(readCredentials().agents, [process.cwd()]);
  const { faults, warnings } = await localPolicyFor(
    process.env,
    [process.cwd()],
    cachedPolicy(keyFolder(process.env, key?.token)),
  );
  for (const fault of faults) report('fault', fault);
  for (const warning of warnings) report('note', warning);
  for (const { path } of policyFilesFor(process.env, [process.cwd()]))
    if (!faults.some((fault) => fault.includes(path))) report('ok', `Local policy: ${path}`);
}

/** The key that commands such as `pending` would use. Returns whether there is one. */
async function checkOwnKey(flags: ConnectionFlags, report: Report): Promise<boolean> {
  const { url, token } = findConnection(flags);
  if (token && !readCredentials().agents.some((key) => key.token === token && key.url === url))
    await checkKey({ url, token }, 'Your key', report);
  if (!token && (flags.url || process.env.DOORWARD_URL)) {
    await callGateway({ url }, 'GET', '/health');
    report(
      'fault',
      `${url} answers, but there is no key for it. Run "doorward login" or set DOORWARD_TOKEN.`,
    );
  }
  return token !== undefined;
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseCommand(args, connectionFlags);
  const reported = new Map<string, keyof typeof MARKS>();
  const report: Report = (level, text) => {
    if (!reported.has(text)) print(MARKS[level], text);
    reported.set(text, level);
  };
  const attempt = <T>(check: Promise<T>) => check.catch((error) => report('fault', messageOf(error)));

  checkFolders(report);
  const hasKey = await attempt(checkOwnKey(values, report));
  let connected = false;
  for (const client of CLIENTS)
    connected = (await attempt(checkClient(client, report))) !== false || connected;
  if (!connected)
    report(hasKey ? 'note' : 'fault', 'No coding agent is connected here. Run "doorward install-hooks".');
  await attempt(checkLocalPolicy(report));

  const faults = [...reported.values()].filter((level) => level === 'fault').length;
  print(faults > 0 ? `\n${counted(faults, 'fault')} found.` : '\nNothing is wrong.');
  return faults > 0 ? 1 : 0;
}

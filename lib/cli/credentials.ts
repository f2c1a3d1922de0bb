import { join } from 'node:path';
import { isRecord } from '@/lib/core/json';
import { readIfPresent, writePrivate } from './files';
import { configFolder, type Env, isInside } from './folders';

export interface Connection {
  /** With no slash at its end. */
  url: string;
  token: string;
}

/** The key of one coding agent: in one project, or with no `project` in all others. */
export interface AgentKey extends Connection {
  client: string;
  project?: string;
}

export interface Credentials {
  /** The person's own key, from `doorward login`. Hooks never use it. */
  login?: Connection;
  agents: AgentKey[];
}

export const credentialsPath = (env?: Env) => join(configFolder(env), 'credentials.json');

const isConnection = (value: unknown) =>
  isRecord(value) && typeof value.url === 'string' && typeof value.token === 'string';

function isCredentials(value: unknown): value is Credentials {
  if (!isRecord(value) || !Array.isArray(value.agents)) return false;
  return value.agents.every(isConnection) && (value.login === undefined || isConnection(value.login));
}

export function readCredentials(env?: Env): Credentials {
  const text = readIfPresent(credentialsPath(env));
  if (text === undefined) return { agents: [] };
  try {
    const stored: unknown = JSON.parse(text);
    if (isCredentials(stored)) return stored;
  } catch {
    // The parser's own message would quote the file, keys and all.
  }
  throw new Error(`${credentialsPath(env)} is damaged. Delete it, then log in or install the hooks again.`);
}

export function writeCredentials(credentials: Credentials): void {
  writePrivate(credentialsPath(), `${JSON.stringify(credentials, null, 2)}\n`, { durable: true });
}

/** The key of the innermost project that holds the first of `folders` to lie in one, else the user's. */
export function agentKeyFor(agents: AgentKey[], folders: string[]): AgentKey | undefined {
  const innermostFirst = agents.toSorted((a, b) => (b.project?.length ?? 0) - (a.project?.length ?? 0));
  for (const folder of folders) {
    const key = innermostFirst.find(({ project }) => project !== undefined && isInside(project, folder));
    if (key) return key;
  }
  return agents.find(({ project }) => project === undefined);
}

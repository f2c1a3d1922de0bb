import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { MachineSettings } from '@/lib/engine/policy-files/local';
import type { LocalPolicy } from '@/lib/policy/local';
import type { GuardSettings } from '@/lib/policy/reading';
import { readCache, remember } from '../files';
import { configFolder, type Env, lghConfigFolder, packageRoot } from '../folders';
import { ancestry, findRepository } from '../repository';
import type { CachedPolicy } from './policy-cache';
import { localStateFolder, nameFor } from './state';

const FILE_NAME = /^(?:policy|config|rules)\.(?:ya?ml|json)$/i;
const REPOSITORY_FOLDERS = ['.doorward', '.guardrail'];

export interface PolicyFile {
  path: string;
  layer: 'user' | 'repo';
}

/** The user's and the repository's policy files as one, ready to send. */
export interface LocalPolicyState {
  policy?: LocalPolicy;
  settings?: MachineSettings;
  /** The tenant's, as these files tighten them. */
  guard?: GuardSettings;
  /** Files that were refused, with their lines. */
  faults: string[];
  /** Settings that were ignored. */
  warnings: string[];
}

function filesIn(folder: string, layer: PolicyFile['layer']): PolicyFile[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = readdirSync(folder).filter((name) => FILE_NAME.test(name));
  return names.sort().map((name) => ({ path: join(folder, name), layer }));
}

function upToRepository(folder: string): string[] {
  const above = ancestry(folder);
  return above.slice(0, above.indexOf(findRepository(folder)?.root ?? '') + 1 || 1).reverse();
}

export function policyFilesFor(env: Env, folders: string[]): PolicyFile[] {
  const workspaces = [...new Set(folders.flatMap(upToRepository))];
  const own = workspaces.flatMap((folder) => REPOSITORY_FOLDERS.map((name) => join(folder, name)));
  return [
    ...[lghConfigFolder(env), configFolder(env)].flatMap((folder) => filesIn(folder, 'user')),
    ...own.flatMap((folder) => filesIn(folder, 'repo')),
  ];
}

function stampOf(path: string): string {
  const stat = statSync(path, { throwIfNoEntry: false });
  return `${path} ${stat?.ino} ${stat?.size} ${stat?.mtimeMs} ${stat?.ctimeMs}`;
}

/** Reading YAML and running its examples needs the engine, so that is done only when a file has changed. */
export async function localPolicyFor(
  env: Env,
  folders: string[],
  above?: CachedPolicy,
): Promise<LocalPolicyState> {
  const files = policyFilesFor(env, folders);
  if (files.length === 0) return { faults: [], warnings: [] };
  const paths = files.map(({ path }) => path);
  const stamps = [...paths, join(packageRoot(), 'package.json')].map(stampOf);
  const stamp = [...stamps, above?.agent?.id, above?.version, above?.mode].join('\n');
  const cachePath = join(localStateFolder(env), `${nameFor(paths.join('\n'))}.json`);
  const cached = readCache<LocalPolicyState & { stamp: string }>(cachePath);
  if (cached?.stamp === stamp) return cached;

  const { loadPolicyFiles } = await import('./policy-files');
  const state = loadPolicyFiles(env, files, above);
  remember(cachePath, JSON.stringify({ ...state, stamp }));
  return state;
}

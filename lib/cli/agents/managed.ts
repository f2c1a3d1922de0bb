import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '@/lib/core/json';
import { oneOf } from '../args';
import { codeOf, UsageError } from '../errors';
import { readIfPresent } from '../files';
import { homeFolder, isInside, packageVersion } from '../folders';
import { ownProgram } from '../program';
import { paint, print } from '../terminal';
import type { AdminHooks, Settings } from './client';
import { CLIENTS, type Client, CODING_CLIENTS } from './clients';
import {
  type HookOptions,
  isSpent,
  readSettings,
  withHooks,
  withoutHooks,
  writeCompanions,
  writeSettings,
} from './settings';

interface ManagedFlags {
  project?: boolean;
  user?: boolean;
  client?: string;
  root?: string;
}

/** Without `--client`, an administrator means them all. */
export function managedClients({ project, user, client, root }: ManagedFlags): Client[] {
  if (root === '') throw new UsageError('--root needs a folder.');
  if (project || user) throw new UsageError('Give only one of --project, --user and --managed.');
  return client ? [oneOf('--client', client, CLIENTS)] : CLIENTS;
}

const under = (root: string | undefined, path: string) =>
  root === undefined ? path : join(resolve(root), path.slice(parse(path).root.length));

const companionsOf = (client: Client, path: string) =>
  CODING_CLIENTS[client].companions?.(path, packageVersion()) ?? {};

function asAdministrator(work: () => void): void {
  // Every user's client must be able to read what is written.
  const mask = process.umask(0o022);
  try {
    work();
  } catch (error) {
    if (!['EACCES', 'EPERM', 'EROFS'].includes(codeOf(error) ?? '')) throw error;
    throw new Error("Only an administrator can change the machine's settings: use sudo, or --root DIR.", {
      cause: error,
    });
  } finally {
    process.umask(mask);
  }
}

function save(path: string, settings: Settings): void {
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(readSettings(path))), JSON.parse(JSON.stringify(settings))))
    return;
  if (path.endsWith('.toml') && readIfPresent(path)?.includes('#')) {
    copyFileSync(path, `${path}.bak`);
    print(`  Comments cannot be kept in ${path}. It was copied to ${path}.bak first.`);
  }
  writeSettings(path, settings);
}

function withNeeds(settings: Settings, { needs = {} }: AdminHooks): Settings {
  const tables = Object.entries(needs).map(([name, table]) => {
    const present = isRecord(settings[name]) ? settings[name] : {};
    // A switch must be on. Anything else that the administrator has chosen stays.
    const entries = Object.entries(table).filter(
      ([key, value]) => value === true || present[key] === undefined,
    );
    return [name, { ...present, ...Object.fromEntries(entries) }];
  });
  return { ...settings, ...Object.fromEntries(tables) };
}

function setListed({ listing }: AdminHooks, root: string | undefined, isListed: boolean): void {
  if (!listing) return;
  const path = under(root, listing.file);
  const settings = readSettings(path);
  const items = [settings[listing.key] ?? []].flat();
  if (items.includes(listing.item) === isListed) return;
  const changed = isListed ? [...items, listing.item] : items.filter((item) => item !== listing.item);
  save(path, { ...settings, [listing.key]: changed });
}

/** Writes each client's admin-level files. They hold no key: the hooks use that of whoever runs the client. */
export function installManaged(
  clients: Client[],
  root: string | undefined,
  { timeout, url }: HookOptions,
): number {
  // All are read first, so that one damaged file leaves every file as it was.
  const plans = clients.map((client) => {
    const { admin } = CODING_CLIENTS[client];
    if (admin?.listing) readSettings(under(root, admin.listing.file));
    return { client, admin, before: admin ? readSettings(under(root, admin.file)) : {} };
  });
  for (const { client, admin, before } of plans) {
    const { name } = CODING_CLIENTS[client];
    if (!admin) {
      print(
        paint('yellow', `${name} cannot be forced: it has no admin-level hooks. Nothing was written for it.`),
      );
      continue;
    }
    const path = under(root, admin.file);
    asAdministrator(() => {
      save(path, withHooks(withNeeds(before, admin), client, timeout, { scope: 'managed', url }));
      writeCompanions(companionsOf(client, path));
      setListed(admin, root, true);
    });
    print(paint('green', `${name} asks Doorward for every user of the machine.`), `\n  Hooks  ${path}`);
    if (admin.gap) print(paint('yellow', `  ${name} cannot be forced: ${admin.gap}.`));
  }
  if (plans.every(({ admin }) => !admin)) return 1;

  print('\nLeft to do:');
  print(
    `  - Each person runs "doorward connect ${url ?? 'URL'}". Until then, what needs a person is refused.`,
  );
  if (!url) print('  - Install again with --url: without it, each person chooses which server is asked.');
  for (const path of ownProgram().filter((each) => isInside(homeFolder(), each)))
    print(`  - The hooks run ${path}. Install it where all can read and only an administrator can write.`);
  return 0;
}

export function uninstallManaged(clients: Client[], root: string | undefined): number {
  for (const client of clients) {
    const { name, admin } = CODING_CLIENTS[client];
    const path = admin && under(root, admin.file);
    const before = path && existsSync(path) ? readSettings(path) : {};
    const after = withoutHooks(before);
    if (!admin || !path || after === before) {
      print(`${name} has no managed hooks of Doorward.`);
      continue;
    }
    asAdministrator(() => {
      setListed(admin, root, false);
      if (!isSpent(after, client)) save(path, after);
      else
        for (const file of [path, ...Object.keys(companionsOf(client, path))]) rmSync(file, { force: true });
    });
    print(`${name} is no longer made to ask Doorward.`);
  }
  return 0;
}

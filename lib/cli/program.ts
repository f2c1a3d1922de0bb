import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from './folders';

/** Folders that an upgrade removes, each with the link that follows the upgrade: Homebrew's, Snap's and Scoop's. */
const VERSIONED: [RegExp, string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/\/snap\/([^/]+)\/\d+\//, '/snap/$1/current/'],
  [/([\\/]scoop[\\/]apps[\\/][^\\/]+[\\/])[^\\/]+/, '$1current'],
];

export const lastingPath = (path: string): string =>
  VERSIONED.map(([folder, link]) => path.replace(folder, link)).find(
    (linked) => linked !== path && existsSync(linked),
  ) ?? path;

/** Put before a hook's command, this has the resident helper run it. Windows has neither the shell nor the socket. */
export const viaHelper = (): string[] =>
  process.platform === 'win32' ? [] : ['/bin/sh', lastingPath(join(packageRoot(), 'bin', 'via-helper.sh'))];

/** Node and Doorward for a hook or a service to start. Absolute, because those may get no PATH. */
export const ownProgram = (): string[] =>
  [process.execPath, join(packageRoot(), 'bin', 'doorward.js')].map(lastingPath);

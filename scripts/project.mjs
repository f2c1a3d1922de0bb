// Runs before anything is installed, so it imports only what Node ships with.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program in the project's folder, and ends this process if it fails. */
export function run(command, args, env = {}) {
  const PATH = [join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter);
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    stdio: 'inherit',
    shell: process.platform === 'win32',
    env: { ...process.env, PATH, NEXT_TELEMETRY_DISABLED: '1', ...env },
  });
  if (status === 0) return;
  console.error(`\n"${command} ${args.join(' ')}" failed${error ? `: ${error.message}` : '.'}`);
  process.exit(status ?? 1);
}

function* filesUnder(path) {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    for (const name of readdirSync(join(root, path)).sort()) yield* filesUnder(`${path}/${name}`);
  } else if (stats) yield path;
}

/** Does the work unless the stamp shows that it was done from these very inputs. */
export async function unlessCurrent(stamp, { inputs, skip = /\.test\.tsx?$/ }, work) {
  const hash = createHash('sha256');
  for (const input of inputs) {
    for (const file of filesUnder(input))
      if (!skip.test(file)) hash.update(file).update(readFileSync(join(root, file)));
  }
  const fingerprint = hash.digest('hex');
  const path = join(root, stamp);
  if (existsSync(path) && readFileSync(path, 'utf8') === fingerprint) return;
  await work();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, fingerprint);
}

const packagesIn = (lockFile) => JSON.parse(readFileSync(join(root, lockFile), 'utf8')).packages;

/** Paths and entries of the lock file: all, or only what building and running need. */
export const lockedPackages = ({ dev }) =>
  Object.entries(packagesIn('package-lock.json')).filter(
    ([path, entry]) => path !== '' && (dev || !entry.dev),
  );

/** By npm's own record, so that an install by hand counts too. */
function isInstalled(wanted) {
  if (!existsSync(join(root, 'node_modules/.package-lock.json'))) return false;
  const installed = packagesIn('node_modules/.package-lock.json');
  return wanted.every(([path, { version }]) => installed[path]?.version === version);
}

export function ensureInstalled({ dev = true } = {}) {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 9)) {
    console.error(`Doorward needs Node.js 20.9 or later. This is ${process.version}.`);
    process.exit(1);
  }
  // Optional packages are mostly for other systems.
  const wanted = lockedPackages({ dev }).filter(([, entry]) => !entry.optional && !entry.devOptional);
  if (isInstalled(wanted)) return;
  console.log(
    `Installing about ${wanted.length} packages${dev ? '' : ', only those that building and running need'}…`,
  );
  const which = dev ? '--include=dev' : '--omit=dev';
  // `--global=false --prefix .` matter when npm runs this to prepare a global install from git.
  run(
    'npm',
    `ci --global=false --prefix . ${which} --ignore-scripts --no-audit --no-fund --progress`.split(' '),
  );
}

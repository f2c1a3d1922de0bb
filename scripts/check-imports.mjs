// Fails when an import points the wrong way between the project's rooms, and names the offender.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { transformSync } from 'esbuild';
import { root } from './project.mjs';

const PURE = ['core', 'wire', 'shell', 'masking', 'frames', 'policy', 'judges', 'engine'];

/** A room may import its own layer and those below it. */
const LAYERS = [
  ['server'],
  ['app'],
  ['http', 'protocols'],
  ['gateway'],
  ['auth'],
  ['engine', 'ledger', 'models', 'notify'],
  ['judges', 'db', 'net'],
  ['policy', 'runtime'],
  ['frames'],
  ['shell', 'masking'],
  ['wire'],
  ['core'],
];

/** Rooms that run away from the server, and reach it over HTTP. */
const REMOTE = {
  client: [...PURE],
  cli: [...PURE, 'client', 'cli/server'],
  components: [...PURE],
};

/** Node's modules that do no I/O. */
const PURE_BUILTINS = /^node:(crypto|path|path\/posix|util|buffer)$/;

function roomOf(path) {
  if (path.startsWith('lib/cli/server')) return 'cli/server';
  const [top, second] = path.split('/');
  return top === 'lib' ? second : top;
}

const layerOf = (room) => LAYERS.findIndex((layer) => layer.includes(room));

/** Why `file` may not import `specifier`, if it may not. */
export function faultIn(file, specifier) {
  const from = roomOf(file);
  if (!/^(\.|@\/)/.test(specifier)) {
    const doesIo = specifier.startsWith('node:')
      ? !PURE_BUILTINS.test(specifier)
      : /^(next|postgres|drizzle|undici)/.test(specifier);
    return PURE.includes(from) && doesIo ? `${from} is pure` : undefined;
  }
  const to = roomOf(
    specifier.startsWith('@/') ? specifier.slice(2) : posix.join(posix.dirname(file), specifier),
  );
  if (to === from || to === 'package.json') return undefined;
  if (from === 'cli/server') return to === 'components' ? 'the server does not import components' : undefined;
  if (from === 'app' && to === 'components') return undefined;
  if (from in REMOTE) return REMOTE[from].includes(to) ? undefined : `${from} reaches ${to} only over HTTP`;
  if (PURE.includes(from) && !PURE.includes(to)) return `${from} is pure, and ${to} is not`;
  if (layerOf(from) < 0) return `${from} is not a known room`;
  return layerOf(to) >= layerOf(from) ? undefined : `${from} may not import ${to}`;
}

function importsOf(file) {
  // Compiled first, which drops comments and imports of types alone: those cost nothing at run time.
  const { code } = transformSync(readFileSync(join(root, file), 'utf8'), {
    loader: file.endsWith('x') ? 'tsx' : 'ts',
  });
  const found = code.matchAll(
    /^(?:(?:import|export)\b.*?|\}) from "([^"]+)"|^import "([^"]+)"|\bimport\("([^"]+)"\)/gm,
  );
  return [...found].map((match) => match[1] ?? match[2] ?? match[3]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const files = ['app', 'components', 'lib']
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true }).map(
        (name) => `${folder}/${name.replaceAll('\\', '/')}`,
      ),
    )
    .filter((file) => /\.tsx?$/.test(file) && !/\.(test|d)\.tsx?$/.test(file));
  const faults = files.flatMap((file) =>
    importsOf(file).flatMap((specifier) => {
      const fault = faultIn(file, specifier);
      return fault ? `${file} imports ${specifier}: ${fault}` : [];
    }),
  );
  console.log(faults.length > 0 ? faults.join('\n') : `Imports point one way in ${files.length} files.`);
  process.exitCode = faults.length > 0 ? 1 : 0;
}

import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('../..', import.meta.url));
const outdir = join(root, 'dist', 'cli');

/** Loaded at run time, where the user has them or the server's build carries them. */
const OPTIONAL_PACKAGES = [
  '@anthropic-ai/claude-agent-sdk',
  '@electric-sql/pglite',
  '@langchain/core',
  '@langchain/langgraph',
  '@openai/agents',
  'playwright',
  'playwright-core',
];

const shared = {
  absWorkingDir: root,
  outdir,
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Some packages point `main` at a UMD file whose imports a bundler cannot follow.
  mainFields: ['module', 'main'],
  external: OPTIONAL_PACKAGES,
  minifySyntax: true,
  write: false,
  logLevel: 'warning',
};

/** Keeps what the hook imports lazily out of its file, which Node would parse whole on every tool call. */
const leaveLazyImports = (entryPoints) => ({
  name: 'leave-lazy-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /^(\.|@\/)/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      if (path === './look') return { path: 'look', namespace: 'required' };
      const name = `hook-${basename(path)}`;
      entryPoints[name] = resolve(resolveDir, `${path.replace(/^@\//, root)}.ts`);
      return { path: `./${name}.js`, external: true };
    });
    // Every changing call needs the survey, which loads in half the time as one file and without the ES loader.
    bundler.onLoad({ filter: /./, namespace: 'required' }, () => ({
      contents: "module.exports = require('./look.cjs');",
    }));
  },
});

/** File by file and each in one step, because an agent's hook may be running from this folder. */
async function publish(files) {
  await mkdir(outdir, { recursive: true });
  for (const { path, contents } of files) {
    await writeFile(`${path}.new`, contents);
    await rename(`${path}.new`, path);
  }
  const current = new Set(files.map(({ path }) => basename(path)));
  for (const name of await readdir(outdir)) if (!current.has(name)) await rm(join(outdir, name));
}

/** Bundles the command line into `dist/cli`: `hook.cjs` and `look.cjs` for the hooks, `main.js` and its chunks for the rest. */
export async function buildCli() {
  const entryPoints = { main: 'lib/cli/main.ts' };
  const hook = await build({
    ...shared,
    entryPoints: { hook: 'lib/cli/hook/index.ts', look: 'lib/cli/hook/look.ts' },
    external: [...OPTIONAL_PACKAGES, './look.cjs'],
    format: 'cjs',
    minifyWhitespace: true,
    lineLimit: 500,
    outExtension: { '.js': '.cjs' },
    plugins: [leaveLazyImports(entryPoints)],
  });
  const commands = await build({
    ...shared,
    entryPoints,
    format: 'esm',
    splitting: true,
    chunkNames: '[name]-[hash]',
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
  });
  await publish([...commands.outputFiles.toReversed(), ...hook.outputFiles.toReversed()]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildCli();

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';

const root = resolve(import.meta.dirname, '../..');

const ENTRIES = {
  index: 'lib/client/index',
  'openai-agents': 'lib/client/adapters/openai-agents',
  langgraph: 'lib/client/adapters/langgraph',
  'claude-agent-sdk': 'lib/client/adapters/claude-agent-sdk',
  a2a: 'lib/client/adapters/a2a',
  'vercel-ai': 'lib/client/adapters/vercel-ai',
};

/** The optional peer dependencies. Everything else is bundled. */
const RUNTIMES = [
  '@openai/agents',
  '@langchain/core',
  '@langchain/langgraph',
  '@anthropic-ai/claude-agent-sdk',
  '@a2a-js/sdk',
  'ai',
];

/** Builds the package's exports: `NAME.js` and `NAME.d.ts` for each entry. */
export async function buildClient(outdir = join(root, 'dist/client')) {
  await rm(outdir, { recursive: true, force: true });
  await Promise.all([bundle(outdir), declare(outdir)]);
}

function bundle(outdir) {
  return build({
    absWorkingDir: root,
    entryPoints: Object.entries(ENTRIES).map(([name, source]) => ({ in: `${source}.ts`, out: name })),
    outdir,
    bundle: true,
    // Shared chunks keep one copy of each class, so `instanceof` works across entries.
    splitting: true,
    chunkNames: 'chunks/[hash]',
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: RUNTIMES,
    logLevel: 'warning',
  });
}

async function declare(outdir) {
  const scratch = await mkdtemp(join(tmpdir(), 'doorward-types-'));
  try {
    const emitted = await emitDeclarations(scratch);
    const copy = declarationCopier(emitted, join(outdir, 'types'));
    for (const [name, source] of Object.entries(ENTRIES)) {
      await copy(join(emitted, `${source}.d.ts`));
      await writeFile(join(outdir, `${name}.d.ts`), `export * from './types/${source}.js';\n`);
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function emitDeclarations(scratch) {
  const outDir = join(scratch, 'out');
  const config = {
    extends: join(root, 'tsconfig.json'),
    compilerOptions: {
      noEmit: false,
      noCheck: true,
      incremental: false,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: root,
      outDir,
      typeRoots: [join(root, 'node_modules/@types')],
    },
    include: [],
    files: Object.values(ENTRIES).map((source) => join(root, `${source}.ts`)),
  };
  await writeFile(join(scratch, 'tsconfig.json'), JSON.stringify(config));
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  await promisify(execFile)(process.execPath, [tsc, '-p', scratch]).catch((error) => {
    throw new Error(`tsc could not write the client's declarations:\n${error.stdout}${error.stderr}`);
  });
  return outDir;
}

const SPECIFIER = /(^(?:import|export|\})[^'"\n]*\bfrom |^import |\bimport\()(['"])([^'"\n]+)\2/gm;
/** Node's own types apply where the consumer has them, and are not demanded where not. */
const USES_NODE = /^.*['"]node:/gm;

/**
 * Copies a declaration file and all that it imports, with relative `.js` specifiers, which every module
 * resolution accepts. The wire types are inferred from zod schemas, so zod's declarations come along and the
 * consumer need not install it.
 */
function declarationCopier(emitted, typesDir) {
  const zod = join(root, 'node_modules/zod');
  const copied = new Set();
  const targetOf = (file) =>
    file.startsWith(zod + sep)
      ? join(typesDir, 'zod', relative(zod, file))
      : join(typesDir, relative(emitted, file));

  function find(specifier, importer) {
    let base;
    if (specifier.startsWith('.')) base = resolve(dirname(importer), specifier.replace(/\.js$/, ''));
    else if (specifier.startsWith('@/')) base = join(emitted, specifier.slice(2));
    else if (/^zod($|\/)/.test(specifier)) base = join(zod, specifier.slice(3));
    const file = base && [join(base, 'index.d.ts'), `${base}.d.ts`].findLast(existsSync);
    if (!file)
      throw new Error(`${importer} exposes types of "${specifier}", which a consumer would not have.`);
    return file;
  }

  return async function copy(file) {
    if (copied.has(file)) return;
    copied.add(file);
    const target = targetOf(file);
    const imported = [];
    const text = (await readFile(file, 'utf8')).replace(SPECIFIER, (whole, lead, _quote, specifier) => {
      if (specifier.startsWith('node:')) return whole;
      if (RUNTIMES.some((name) => `${specifier}/`.startsWith(`${name}/`))) return whole;
      const found = find(specifier, file);
      imported.push(found);
      const path = relative(dirname(target), targetOf(found)).replaceAll(sep, '/');
      return `${lead}'${path.startsWith('.') ? '' : './'}${path.replace(/\.d\.ts$/, '.js')}'`;
    });
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, text.replace(USES_NODE, '// @ts-ignore\n$&'));
    if (file === join(zod, 'index.d.ts')) {
      await writeFile(join(dirname(target), 'LICENSE'), await readFile(join(zod, 'LICENSE')));
    }
    for (const each of imported) await copy(each);
  };
}

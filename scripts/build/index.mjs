// Builds the installable package into `dist`. Usage: npm run build [-- cli client web notices]
import { fileURLToPath } from 'node:url';
import { ensureInstalled, unlessCurrent } from '../project.mjs';
import { writeLists } from '../write-lists.mjs';

const COMMON = ['lib', 'package.json', 'package-lock.json', 'tsconfig.json'];

const PARTS = {
  cli: {
    inputs: [...COMMON, 'app/v1/requests', 'scripts/build/cli.mjs', 'scripts/build/side-thread.mjs'],
    async build() {
      await (await import('./cli.mjs')).buildCli();
      await (await import('./side-thread.mjs')).buildSideThread();
    },
  },
  client: {
    inputs: [...COMMON, 'scripts/build/client.mjs', 'node_modules/.package-lock.json'],
    skip: /\.test\.ts$|^lib\/(cli|gateway|auth|db|ledger|notify|protocols)\//,
    build: async () => (await import('./client.mjs')).buildClient(),
  },
  web: {
    inputs: [
      ...COMMON,
      'app',
      'components',
      'public',
      'instrumentation.ts',
      'proxy.ts',
      'next.config.js',
      'postcss.config.mjs',
      'scripts/build/web.mjs',
    ],
    skip: /\.test\.tsx?$|^lib\/cli\//,
    build: async () => (await import('./web.mjs')).buildWeb(),
  },
  notices: {
    inputs: ['package-lock.json', 'scripts/build/notices.mjs'],
    build: async () => (await import('./notices.mjs')).buildNotices(),
  },
};

export async function build(names = Object.keys(PARTS)) {
  ensureInstalled({ dev: false });
  writeLists();
  for (const [index, name] of names.entries()) {
    const part = PARTS[name];
    if (!part) throw new Error(`There is no part "${name}". The parts are ${Object.keys(PARTS).join(', ')}.`);
    await unlessCurrent(`dist/.built/${name}`, part, () => {
      console.log(`Building ${name} (${index + 1} of ${names.length})…`);
      return part.build();
    });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await build(process.argv.length > 2 ? process.argv.slice(2) : undefined);
}

import { defineConfig } from 'vitest/config';
import { SHORT_RUN_FLAGS } from './tests/support/node-flags.mjs';

const shared = { extends: true } as const;

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    testTimeout: 180_000,
    hookTimeout: 180_000,
    unstubEnvs: true,
    // Each worker has a database to start, which pays only in a long run. `npm test` asks for more.
    maxWorkers: Number(process.env.TEST_WORKERS ?? 1),
    execArgv: SHORT_RUN_FLAGS,
    experimental: { fsModuleCache: true, fsModuleCachePath: 'node_modules/.cache/vitest' },
    globalSetup: 'tests/support/global-setup.ts',
    // next-auth imports `next/server` without an extension, which only a bundler resolves.
    server: { deps: { inline: ['next-auth'] } },
    projects: [
      {
        ...shared,
        test: { name: 'unit', include: ['{app,components,lib,scripts}/**/*.test.ts'], isolate: false },
      },
      {
        ...shared,
        // One database and one server for a worker's files; each test works in a tenant of its own.
        test: { name: 'db', include: ['tests/db/**/*.test.ts'], isolate: false },
      },
      {
        ...shared,
        test: { name: 'system', include: ['tests/system/**/*.test.ts'] },
      },
      {
        ...shared,
        test: {
          name: 'clients',
          include: ['tests/clients/**/*.test.ts'],
          fileParallelism: false,
          testTimeout: 180_000,
        },
      },
      {
        ...shared,
        test: { name: 'package', include: ['tests/package/**/*.test.ts'], testTimeout: 900_000 },
      },
    ],
  },
});

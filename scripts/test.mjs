// Usage: npm test, or npm run check for what needs no build, database or browser.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { build } from './build/index.mjs';
import { ensureInstalled, run } from './project.mjs';
import { writeLists } from './write-lists.mjs';

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

function step(title, command, ...args) {
  console.log(`\n── ${title}`);
  run(command, args);
}

const onPath = (name) =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)));

ensureInstalled();
process.env.TEST_WORKERS ??= String(Math.min(availableParallelism(), 4));
const isQuick = process.argv.includes('--quick');

step('Lint', 'biome', 'check', '--error-on-warnings');
step('Import direction', 'node', 'scripts/check-imports.mjs');
await (isQuick ? writeLists() : build());
step('Types', 'tsc');
step('Unit tests', 'vitest', 'run', '--project', 'unit');
if (!isQuick) {
  step('Database tests', 'vitest', 'run', '--project', 'db');
  step('System tests', 'vitest', 'run', '--project', 'system');
  if (!BROWSERS.some(onPath)) step('Browser', 'playwright', 'install', 'chromium');
  step('Browser tests', 'playwright', 'test');
}

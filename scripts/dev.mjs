// The console and the API with hot reload, on a database of their own that starts with the demo's data.
import { spawn } from 'node:child_process';
import { existsSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from './build/index.mjs';
import { ensureInstalled, root, run } from './project.mjs';
import { writeLists } from './write-lists.mjs';

const port = process.env.PORT || '8787';
const url = `http://localhost:${port}`;
const settings = {
  NEXT_TELEMETRY_DISABLED: '1',
  PORT: port,
  DOORWARD_HOST: '127.0.0.1',
  DOORWARD_DATA_DIR: join(root, '.dev-data'),
  DOORWARD_ADMIN_EMAIL: 'dev@example.com',
  DOORWARD_ADMIN_PASSWORD: 'doorward-development',
  DOORWARD_ADMIN_TOKEN: 'doorward-development-admin-token',
  // Whatever this shell says of a real installation stays out.
  DATABASE_URL: '',
  DOORWARD_SECRET: '',
  DOORWARD_URL: '',
};

ensureInstalled();
await build(['cli']);
watch(join(root, 'app'), { recursive: true }, (event) => event === 'rename' && writeLists());

const next = join(root, 'node_modules/next/dist/bin/next');
const server = spawn(process.execPath, [next, 'dev', '--hostname', settings.DOORWARD_HOST], {
  cwd: root,
  stdio: 'inherit',
  env: { ...process.env, ...settings },
}).on('exit', (code) => process.exit(code ?? 1));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill(signal));
process.on('exit', () => server.kill());

while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) await sleep(500);
const seeded = join(settings.DOORWARD_DATA_DIR, 'seeded');
if (!existsSync(seeded)) {
  run(process.execPath, ['bin/doorward.js', 'demo', '--url', url], {
    ...settings,
    DOORWARD_TOKEN: settings.DOORWARD_ADMIN_TOKEN,
  });
  writeFileSync(seeded, '');
}
console.log(
  `\nSign in at ${url} as ${settings.DOORWARD_ADMIN_EMAIL}, with ${settings.DOORWARD_ADMIN_PASSWORD}`,
);
console.log(`The API takes the key ${settings.DOORWARD_ADMIN_TOKEN}. Delete .dev-data to start afresh.`);

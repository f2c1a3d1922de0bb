// Usage: npm run bench [-- SECTION... | all] [--baseline BUILT_CHECKOUT] [--kills N]
import { existsSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from '../scripts/build/index.mjs';
import { startPostgres } from '../tests/support/postgres-server';
import { durability } from './server/durability';
import { fairness } from './server/fairness';
import { large } from './server/large';
import { rules } from './server/rules';
import { scale } from './server/scale';
import { throughput } from './server/throughput';
import { waiters } from './server/waiters';

/** These run by default, and on the earlier release too where one is given. */
const COMPARED = { fairness, rules, throughput, waiters, large };
const SECTIONS = { ...COMPARED, scale, durability };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { baseline: { type: 'string' }, kills: { type: 'string', default: '50' } },
});
const chosen = positionals.includes('all')
  ? Object.keys(SECTIONS)
  : positionals.length > 0
    ? positionals
    : Object.keys(COMPARED);
const unknown = chosen.find((name) => !(name in SECTIONS));
if (unknown)
  throw new Error(`There is no section "${unknown}". They are ${Object.keys(SECTIONS).join(', ')}.`);
const baseline = values.baseline && resolve(values.baseline);
if (baseline && !existsSync(resolve(baseline, 'dist/web')))
  throw new Error(`--baseline: ${baseline} is not a built checkout of Doorward.`);
if (!/^[1-9]\d*$/.test(values.kills)) throw new Error('--kills must be a whole number above 0.');

await build();
console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
);
for (const name of chosen) {
  console.log(`\n${name}`);
  const database = await startPostgres();
  try {
    await SECTIONS[name](database, { baseline, kills: Number(values.kills) });
  } finally {
    await database.stop();
  }
}
process.exit(process.exitCode);

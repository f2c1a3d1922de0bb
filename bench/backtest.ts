// Back-tests 100,000 stored requests on the built server and its embedded database, while an agent keeps asking.
//   npm run build && npm run bench:backtest -- [--requests N]
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { driver } from '@/lib/db/driver';
import { openGateway } from '@/lib/gateway/lifecycle';
import { BUILT_IN_RULES } from '@/lib/policy/catalogue';
import { bash, RISKY, startServer } from '../tests/support/server';

const EVERYDAY = join(import.meta.dirname, '../../shared/corpora/everyday.jsonl');
const count = Number(
  parseArgs({ options: { requests: { type: 'string', default: '100000' } } }).values.requests,
);

function commands() {
  if (existsSync(EVERYDAY)) {
    return readFileSync(EVERYDAY, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).command);
  }
  console.log("../shared/corpora is absent, so the rules' own harmless examples stand in. They are shorter.");
  return BUILT_IN_RULES.flatMap((rule) => rule.no_match).filter((example) => typeof example === 'string');
}

async function submitEach(tenant) {
  const waiting = [
    ...commands(),
    ...Array.from({ length: 10 }, (_, n) => `git push --force origin topic-${n}`),
  ];
  const submitAll = async () => {
    for (let command = waiting.pop(); command; command = waiting.pop()) await tenant.submit(bash(command));
  };
  await Promise.all(Array.from({ length: 16 }, submitAll));
}

/** Copies the stored rows up to the count, while the server is stopped. The copies sort first, and have no ledger entries. */
async function copyRows(dataDir) {
  Object.assign(process.env, { DOORWARD_DATA_DIR: dataDir, DATABASE_URL: '' });
  const close = await openGateway();
  const [{ stored }] = await driver().query('select count(*)::int as stored from requests');
  for (let done = stored; done < count; done += stored) {
    await driver().query(
      `insert into requests select made.*
       from (select r, row_number() over () as n from requests r where seq > 0 limit $2::int) source,
         jsonb_populate_record(source.r, jsonb_build_object('id', gen_random_uuid(), 'seq', -2 * ($1::int + n))) made`,
      [done, count - done],
    );
  }
  await close();
}

async function liveLatencies(tenant, isOver) {
  const times = [];
  do {
    const started = performance.now();
    await tenant.submit(bash('git status'));
    times.push(performance.now() - started);
    await setTimeout(50);
  } while (!isOver(times.length));
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.min(times.length - 1, Math.floor(times.length * share))].toFixed(0);
  return `p50 ${at(0.5)} ms, p99 ${at(0.99)} ms, slowest ${at(1)} ms of ${times.length}`;
}

async function measure(tenant, name, document) {
  let over = false;
  const latencies = liveLatencies(tenant, () => over);
  const started = performance.now();
  const result = await tenant.admin.post('/v1/policy/backtest', { document }).finally(() => {
    over = true;
  });
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  console.log(
    `${name}: ${result.judged} judged, ${result.changed} changed, in ${seconds} s. Live decisions: ${await latencies}`,
  );
  return result;
}

const server = await startServer();
try {
  const tenant = await server.newTenant();
  await submitEach(tenant);
  await server.stop();
  await copyRows(server.dataDir);
  await server.restart();
  const denied = await tenant.deny(await tenant.submit(bash(RISKY)));

  console.log(`With no back-test. Live decisions: ${await liveLatencies(tenant, (sent) => sent >= 100)}`);
  const same = await measure(tenant, 'The live policy', {});
  const looser = await measure(tenant, 'Without the force-push rule', {
    overrides: { 'git.force-push': 'off' },
  });
  await measure(tenant, 'The strict preset', { preset: 'strict' });
  if (same.changed > 0 || looser.changes[0]?.request_id !== denied.id)
    throw new Error('The back-test gave a wrong result.');
} finally {
  await server.stop();
}

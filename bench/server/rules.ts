import { bash } from '../../tests/support/api';
import { commandNumber, figure, median, millisecondsOf } from './measure';
import { compare, inRounds, inTurn, startReleases, stopReleases } from './releases';

const MATCHERS = [
  (n) => ({ command: `deploy${n} --force *` }),
  (n) => ({ path: `services/team${n}/**/*.key` }),
  (n) => ({ tool: `mcp__crm${n}__*` }),
  (n) => ({ tool: `refund${n}`, when: `amount > ${n}` }),
];
const policyOf = (count) => ({
  rules: Array.from({ length: count }, (_, n) => ({
    id: `rule-${n}`,
    ...MATCHERS[n % MATCHERS.length](n),
    decision: 'HUMAN_APPROVAL',
  })),
});

const manyFiles = (n) =>
  `cat ${Array.from({ length: 600 }, (_, file) => `src/p${n}/file${file}.ts`).join(' ')}`;
const CALLS = {
  'A usual call': { command: commandNumber, runs: 150, most: 1.5 },
  'A call that names 600 files': { command: manyFiles, runs: 15, most: 3 },
};

async function measure({ server }) {
  const tenants = [await server.newTenant(), await server.newTenant()];
  await tenants[0].setPolicy(policyOf(10));
  await tenants[1].setPolicy(policyOf(1000));
  const results = {};
  for (const [name, { command, runs }] of Object.entries(CALLS)) {
    const times = await inRounds(tenants, runs, (tenant, run) =>
      millisecondsOf(() => tenant.submit(bash(command(run)))),
    );
    // The first third only warms up.
    results[name] = times.map((all) => median(all.slice(runs / 3)));
  }
  return results;
}

export async function rules(database, { baseline }) {
  const releases = await startReleases(database, baseline);
  const results = await inTurn(releases, measure);
  await stopReleases(releases);
  for (const [name, { most }] of Object.entries(CALLS))
    compare(
      name,
      results.map((result) => result[name]),
      ([few, many]) =>
        `${figure(many, 1)} ms with 1,000 rules, ${figure(few, 1)} ms with 10: ${figure(many / few, 1)} times`,
      { is: `at most ${most} times`, isMet: ([few, many]) => many <= most * few },
    );
}

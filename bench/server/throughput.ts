import autocannon from 'autocannon';
import postgres from 'postgres';
import { bash } from '../../tests/support/api';
import { commandNumber, figure, median, report } from './measure';
import { compare, inTurn, startReleases, stopReleases } from './releases';

const CONNECTIONS = 32;
const ROUNDS = 7;
const SECONDS = 3;

/** The fast path takes only the plain spelling of an address, so the dot sends a call through Next.js. */
const ROUTES = { livez: '/livez', throughNext: '/v1/./requests', direct: '/v1/requests' };

/** Of all tables, with their indexes, and the requests that they hold. */
async function stored({ databaseUrl }) {
  const sql = postgres(databaseUrl, { max: 1 });
  await sql`vacuum`;
  const [{ requests }] = await sql`select count(*)::int as requests from requests`;
  const tables = await sql`select relname as name, pg_table_size(relid)::float8 as rows,
    pg_indexes_size(relid)::float8 as indexes from pg_stat_user_tables`;
  await sql.end();
  const sum = (some, part) => some.reduce((total, table) => total + table[part], 0);
  const rowsOf = (name) =>
    sum(
      tables.filter((table) => table.name === name),
      'rows',
    );
  const parts = {
    request: rowsOf('requests'),
    payload: rowsOf('ledger_payloads'),
    entry: rowsOf('ledger_entries'),
    indexes: sum(tables, 'indexes'),
  };
  return { requests, bytes: sum(tables, 'rows') + parts.indexes, parts };
}

async function load(release, path) {
  const submission = {
    method: 'POST',
    headers: { authorization: `Bearer ${release.tenant.agent.token}`, 'content-type': 'application/json' },
    setupRequest: (request) => ({
      ...request,
      body: JSON.stringify(bash(commandNumber(release.sent++), { session_id: 'bench' })),
    }),
  };
  const isEmpty = path === ROUTES.livez;
  const result = await autocannon({
    url: release.server.url,
    connections: CONNECTIONS,
    duration: SECONDS,
    requests: [{ path, ...(!isEmpty && submission) }],
  });
  if (result.non2xx + result.errors > 0)
    throw new Error(`${result.non2xx + result.errors} calls to ${path} failed.`);
  if (!isEmpty) release.acknowledged += result['2xx'];
  return result['2xx'] / result.duration;
}

export async function throughput(database, { baseline }) {
  const releases = await inTurn(await startReleases(database, baseline), async (release) => ({
    ...release,
    tenant: await release.server.newTenant(),
    before: await stored(release),
    sent: 0,
    acknowledged: 0,
    rates: { livez: [], throughNext: [], direct: [] },
  }));
  // All take turns, so that they meet the same machine. The first round only warms up.
  for (let round = 0; round <= ROUNDS; round++)
    for (const [name, path] of Object.entries(ROUTES))
      for (const release of releases) release.rates[name].push(await load(release, path));
  await stopReleases(releases);

  const results = await inTurn(releases, async (release) => {
    const after = await stored(release);
    const recorded = after.requests - release.before.requests;
    const rates = Object.entries(release.rates).map(([name, all]) => [name, median(all.slice(1))]);
    const parts = Object.entries(after.parts).map(
      ([name, bytes]) => `${name} ${figure((bytes - release.before.parts[name]) / recorded)}`,
    );
    return {
      ...Object.fromEntries(rates),
      recorded,
      parts,
      bytes: (after.bytes - release.before.bytes) / recorded,
    };
  });
  const [ours, theirs] = results;
  compare(
    'Decisions through Next.js',
    results,
    ({ throughNext, livez }) =>
      `${figure(throughNext)} a second, GET /livez ${figure(livez)}: ${figure(throughNext / livez, 2)}`,
    { is: '0.4 of the empty route', isMet: ({ throughNext, livez }) => throughNext >= 0.4 * livez },
  );
  compare('Decisions as clients send them', results, ({ direct }) => `${figure(direct)} a second`);
  if (theirs) {
    const ratio = ours.direct / theirs.direct;
    report('  ratio', `${figure(ratio, 2)} times`, { is: '1.5 times', met: ratio >= 1.5 });
  }
  compare(
    'Stored for each allowed request',
    results,
    ({ bytes, parts }) => `${figure(bytes)} bytes: ${parts.join(', ')}`,
    {
      is: '2 KB',
      isMet: ({ bytes }) => bytes <= 2048,
    },
  );
  const [{ acknowledged }] = releases;
  report('Recorded', `${figure(ours.recorded)} requests for ${figure(acknowledged)} replies`, {
    is: 'one each',
    met: ours.recorded >= acknowledged,
  });
}

import { setTimeout as sleep } from 'node:timers/promises';
import postgres from 'postgres';
import { bash, caller, RISKY } from '../../tests/support/api';
import { figure, median, millisecondsOf, percentile, residentMb } from './measure';
import { compare, inRounds, inTurn, startReleases, stopReleases } from './releases';

const WAITERS = 1000;

const on = ({ replicas }, n, { token }) => caller(replicas[n % 2].url, token);

async function startWaiting(release) {
  const n = release.started++;
  const agent = on(release, n, release.tenant.agent);
  const request = await agent.post('/v1/requests', bash(RISKY, { session_id: `agent-${n}` }));
  const told = agent.get(`/v1/requests/${request.id}?wait=280`);
  // A failure shows when this waiter's turn comes.
  told.catch(() => undefined);
  release.waiting.push({ n, request, told });
}

/** For the first waiter: from sending the decision to one replica, until the agent has it from the other. */
function timeDecision(release) {
  const { n, request, told } = release.waiting.shift();
  const body = { verdict: 'approve', digest: request.digest };
  const operator = on(release, n + 1, release.tenant.operator);
  return millisecondsOf(async () => {
    const [, { status }] = await Promise.all([
      operator.post(`/v1/requests/${request.id}/decision`, body),
      told,
    ]);
    if (status !== 'approved') throw new Error(`A waiter was told ${status}.`);
  });
}

async function connectionsOf({ databaseUrl }) {
  const sql = postgres(databaseUrl);
  const [connections] =
    await sql`select count(*)::int as open, count(*) filter (where state <> 'idle')::int as busy
    from pg_stat_activity where application_name = 'doorward' and datname = current_database()`;
  await sql.end();
  return connections;
}

export async function waiters(database, { baseline }) {
  const releases = await inTurn(await startReleases(database, baseline, 2), async (release) => ({
    ...release,
    tenant: await release.server.newTenant(),
    started: 0,
    waiting: [],
  }));
  const alone = await inRounds(releases, 300, async (release) => {
    await startWaiting(release);
    await sleep(20);
    return timeDecision(release);
  });

  await inRounds(releases, WAITERS, startWaiting);
  await sleep(2000);
  const connections = await inTurn(releases, connectionsOf);
  // Each waiter that is answered is replaced, so that a thousand wait throughout.
  const crowded = await inRounds(releases, WAITERS, async (release) => {
    const time = await timeDecision(release);
    await startWaiting(release);
    return time;
  });
  const memory = releases.map(({ replicas }) => replicas.map((replica) => residentMb(replica.pid())));
  await Promise.allSettled([
    stopReleases(releases),
    ...releases.flatMap(({ waiting }) => waiting.map(({ told }) => told)),
  ]);

  const spread = (times) =>
    `median ${figure(median(times), 1)} ms, p99 ${figure(percentile(times, 0.99))} ms`;
  compare('Decision to agent, 1 waiting', alone, (times) => spread(times.slice(20)));
  compare(`Decision to agent, ${figure(WAITERS)} waiting`, crowded, spread, {
    is: 'p99 under 100 ms',
    isMet: (times) => percentile(times, 0.99) < 100,
  });
  compare('Memory of each replica', memory, (sizes) => sizes.map((mb) => `${figure(mb)} MB`).join(', '), {
    is: 'under 500 MB',
    isMet: (sizes) => Math.max(...sizes) < 500,
  });
  compare('Database connections', connections, ({ open, busy }) => `${open} open, ${busy} busy`, {
    is: 'none for a waiter',
    isMet: ({ open }) => open <= 22,
  });
}

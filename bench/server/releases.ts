import { join } from 'node:path';
import { newDatabase } from '../../tests/support/postgres-server';
import { startServer } from '../../tests/support/server';
import { report, SECRET } from './measure';

/**
 * This build, and then the baseline if there is one, each with a database of its own on one Postgres server.
 * `server` is the first of its `replicas`.
 */
export async function startReleases(database, baseline, replicaCount = 1) {
  const commands = [undefined, ...(baseline ? [[process.execPath, join(baseline, 'bin/doorward.js')]] : [])];
  return inTurn(commands, async (command) => {
    const databaseUrl = await newDatabase(database.url);
    const start = () => startServer({ command, env: { DATABASE_URL: databaseUrl, DOORWARD_SECRET: SECRET } });
    const replicas = await inTurn(Array.from({ length: replicaCount }), start);
    return { server: replicas[0], replicas, databaseUrl };
  });
}

export const stopReleases = (releases) =>
  Promise.all(releases.flatMap(({ replicas }) => replicas.map((replica) => replica.stop())));

/** Each release's results of as many rounds. They alternate, so that they meet the same machine. */
export async function inRounds(releases, rounds, measure) {
  const results = releases.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, release] of releases.entries()) results[index].push(await measure(release, round));
  return results;
}

/** Measures each in turn, never both at once. */
export async function inTurn(releases, measure) {
  const results = [];
  for (const release of releases) results.push(await measure(release));
  return results;
}

/** This build's result, the baseline's under it, and a target for the first. */
export function compare(label, [ours, theirs], show, target?: { is: string; isMet(ours): boolean }) {
  report(label, show(ours), target && { is: target.is, met: target.isMet(ours) });
  if (theirs !== undefined) report('  baseline', show(theirs));
}

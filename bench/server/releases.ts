import { join } from 'node:path';
import { newDatabase } from '../../tests/support/postgres-server';
import { startServer } from '../../tests/support/server';
import { report, SECRET } from './measure';

/** This build, and then the baseline if there is one, each with a database of its own on one Postgres server. */
export async function startReleases(database, baseline) {
  const commands = [undefined, ...(baseline ? [[process.execPath, join(baseline, 'bin/doorward.js')]] : [])];
  const releases = [];
  for (const command of commands) {
    const databaseUrl = await newDatabase(database.url);
    const server = await startServer({
      command,
      env: { DATABASE_URL: databaseUrl, DOORWARD_SECRET: SECRET },
    });
    releases.push({ server, databaseUrl });
  }
  return releases;
}

export const stopReleases = (releases) => Promise.all(releases.map(({ server }) => server.stop()));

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

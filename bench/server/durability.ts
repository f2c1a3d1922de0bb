import { audit, startLoad } from '../../tests/support/load';
import { startServer } from '../../tests/support/server';
import { killHelpers } from './helper-kills';
import { figure, report, startReplica } from './measure';

function show(label, { acknowledged, lost, unrecorded, redeemedTwice, verifies, unexpected }) {
  const text = `${figure(acknowledged)} acknowledged, ${lost} lost, ${redeemedTwice} redeemed twice, ledger ${verifies ? 'verifies' : 'FAILS'}`;
  report(label, text, {
    is: 'nothing lost',
    met: verifies && lost + unrecorded + redeemedTwice + unexpected.length === 0,
  });
  for (const reply of unexpected) console.log(`    unexpected reply: ${reply}`);
}

async function underFaults(label, server, kills, afterKill = async (_kill, _load) => undefined) {
  const tenant = await server.newTenant();
  const load = startLoad(tenant);
  for (let kill = 1; kill <= kills; kill++) {
    await load.progress(30 + ((kill * 7) % 40));
    await server.stop('SIGKILL');
    await server.restart();
    await afterKill(kill, load);
  }
  await load.progress(30);
  show(label, await audit(tenant, await load.stop()));
  await server.stop();
}

/**
 * Of every ten kills, five are of a server on Postgres, two of Postgres, two of the hooks' helper, and one of a server
 * with its own database.
 */
export async function durability(database, { kills }) {
  const [crashes, helpers, embedded] = [5, 5, 10].map((share) => Math.floor(kills / share));
  const servers = kills - crashes - helpers - embedded;
  let crashed = 0;
  await underFaults(
    `${servers} kills, ${crashes} Postgres crashes`,
    await startReplica(database),
    servers,
    async (kill, load) => {
      if (crashed >= Math.floor((kill * crashes) / servers)) return;
      crashed += 1;
      await load.progress(30);
      await database.stop('immediate');
      await database.start();
    },
  );
  await underFaults(`${embedded} kills, embedded database`, await startServer(), embedded);

  const server = await startReplica(database);
  show(`${helpers} kills of the helper`, await killHelpers(await server.newTenant(), helpers));
  await server.stop();
}

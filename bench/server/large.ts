import { bash } from '../../tests/support/api';
import { commandNumber, figure, linesUpTo, median, millisecondsOf } from './measure';
import { compare, inRounds, inTurn, startReleases, stopReleases } from './releases';

const RUNS = 15;

const KINDS = {
  command: (size) => ['/v1/requests', bash(linesUpTo(size, commandNumber))],
  answer: (size) => [
    '/v1/chat',
    {
      prompt: 'Explain the change',
      raw_output: linesUpTo(
        size,
        (n) => `Step ${n} rounds the total before tax, so you can check it by hand.`,
      ),
    },
  ],
};

const small = (tenant) => millisecondsOf(() => tenant.submit(bash('git status')));

async function slowestBeside(tenant, work) {
  let isBusy = true;
  let slowest = 0;
  const busy = work().finally(() => {
    isBusy = false;
  });
  while (isBusy) slowest = Math.max(slowest, await small(tenant));
  await busy;
  return slowest;
}

export async function large(database, { baseline }) {
  const releases = await startReleases(database, baseline);
  const tenants = await inTurn(releases, ({ server }) => server.newTenant());
  const quiet = await inRounds(tenants, 200, small);
  compare('A small request by itself', quiet, (times) => `median ${figure(median(times), 1)} ms`);

  for (const [kind, callFor] of Object.entries(KINDS)) {
    const [sendTenth, sendWhole] = [100_000, 1_000_000].map((size) => {
      const [path, body] = callFor(size);
      const text = JSON.stringify(body);
      return (tenant) => millisecondsOf(() => tenant.agent.post(path, text));
    });
    const mediansOf = async (send) =>
      (await inRounds(tenants, RUNS + 1, send)).map((times) => median(times.slice(1)));
    const [tenths, wholes] = [await mediansOf(sendTenth), await mediansOf(sendWhole)];
    compare(
      `A 1 MB ${kind}`,
      wholes.map((whole, index) => ({ whole, tenth: tenths[index] })),
      ({ whole, tenth }) =>
        `${figure(whole)} ms, against ${figure(tenth)} ms for 100 KB: ${figure(whole / tenth, 1)} times`,
      { is: 'at most 15 times', isMet: ({ whole, tenth }) => whole / tenth <= 15 },
    );
    const beside = await inRounds(tenants, RUNS, (tenant) => slowestBeside(tenant, () => sendWhole(tenant)));
    compare(
      '  slowest small request beside it',
      beside.map((times) => Math.max(...times)),
      (slowest) => `${figure(slowest)} ms`,
      {
        is: 'at most 250 ms',
        isMet: (slowest) => slowest <= 250,
      },
    );
  }
  await stopReleases(releases);
}

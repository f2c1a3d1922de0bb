import { setTimeout as sleep } from 'node:timers/promises';
import { bash, RISKY } from '../../tests/support/api';
import { commandNumber, figure, linesUpTo, median, millisecondsOf } from './measure';
import { compare, inRounds, inTurn, startReleases, stopReleases } from './releases';

const PAUSE_MS = 100;
const HOLDS = 400;
const IDLE_ROUNDS = 8;
const BUSY_ROUNDS = 5;

const call = (tool, input) => ({ kind: 'tool_call', tool, input, cwd: '/home/dev/project' });
const wideInput = Object.fromEntries(Array.from({ length: 330_000 }, (_, n) => [`k${n.toString(36)}`, 1]));
const LOADS = {
  'a 3.3 MB call with 330,000 keys': [call('save_record', wideInput)],
  'three 4 MiB commands': [1, 2, 3].map((n) => bash(`echo ${n}\n${linesUpTo(3_900_000, commandNumber)}`)),
};
const WRITE = call('Write', {
  file_path: '/home/dev/project/src/totals.ts',
  content: linesUpTo(20_000, (n) => `export const total${n} = (price: number) => price * ${n};`),
});

/** Sends the bytes and reads the reply away unparsed, so that this process does not stall its own probes. */
async function sendHuge({ url, agent }, body) {
  const headers = { authorization: `Bearer ${agent.token}`, 'content-type': 'application/json' };
  const response = await fetch(`${url}/v1/requests`, { method: 'POST', headers, body });
  if (!response.ok) throw new Error(`A huge call got ${response.status}: ${await response.text()}`);
  await response.body.pipeTo(new WritableStream());
}

/** Each probe's times, while all of them repeat side by side until `work` is over. */
async function probeDuring(probes, work) {
  let isOver = false;
  const over = work().finally(() => {
    isOver = true;
  });
  const timing = Object.entries(probes).map(async ([name, probe]) => {
    const times = [];
    do {
      times.push(await probe());
      await sleep(PAUSE_MS);
    } while (!isOver);
    return [name, times];
  });
  return Object.fromEntries((await Promise.all([over, ...timing])).slice(1));
}

async function probesOn({ server }) {
  const [heavy, other] = [await server.newTenant(), await server.newTenant()];
  let holdsMade = 0;
  const hold = () => heavy.submit(bash(RISKY, { session_id: `hold-${holdsMade++}` }));
  const holds = [];
  while (holds.length < HOLDS) holds.push(await hold());
  const probes = {
    "Another tenant's ls": () => millisecondsOf(() => other.submit(bash('ls'))),
    "Another tenant's 20 KB Write": () => millisecondsOf(() => other.submit(WRITE)),
    async 'An approval in the same tenant'() {
      const request = holds.pop() ?? (await hold());
      return millisecondsOf(() => heavy.approve(request));
    },
  };
  return { heavy, probes };
}

/** For each release, each probe's times from all the rounds. */
async function timesBeside(subjects, rounds, work) {
  const results = await inRounds(subjects, rounds, ({ heavy, probes }) =>
    probeDuring(probes, () => work(heavy)),
  );
  return results.map((runs) =>
    Object.fromEntries(Object.keys(runs[0]).map((probe) => [probe, runs.flatMap((run) => run[probe])])),
  );
}

export async function fairness(database, { baseline }) {
  const releases = await startReleases(database, baseline);
  const subjects = await inTurn(releases, probesOn);
  const rest = () => sleep(1000);
  await timesBeside(subjects, 2, rest);
  const quiet = await timesBeside(subjects, IDLE_ROUNDS, rest);

  for (const [load, proposals] of Object.entries(LOADS)) {
    // Each in a session of its own, or it would only join the hold of the round before.
    const bodyOf = (proposal) =>
      Buffer.from(JSON.stringify({ ...proposal, session_id: crypto.randomUUID() }));
    const bodies = Array.from({ length: BUSY_ROUNDS * subjects.length }, () => proposals.map(bodyOf));
    const busy = await timesBeside(subjects, BUSY_ROUNDS, (heavy) =>
      Promise.all((bodies.pop() ?? []).map((body) => sendHuge(heavy, body))),
    );
    console.log(` beside ${load}`);
    for (const probe of Object.keys(quiet[0])) {
      const figures = busy.map((beside, release) => ({
        idle: median(quiet[release][probe]),
        usual: median(beside[probe]),
        slowest: Math.max(...beside[probe]),
      }));
      const show = ({ idle, usual, slowest }) =>
        `slowest ${figure(slowest)} ms, median ${figure(usual)} ms, idle ${figure(idle)} ms: ${figure(slowest / idle, 1)} and ${figure(usual / idle, 1)} times`;
      compare(probe, figures, show, {
        is: 'slowest at most 5 times idle',
        isMet: ({ idle, slowest }) => slowest <= 5 * idle,
      });
    }
  }
  await stopReleases(releases);
}

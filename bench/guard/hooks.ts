// Whole hook processes, taking turns with the peer's so that a busy moment costs all alike. No command is ever run.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { bin, startServer } from '@/tests/support/server';
import { median, row } from './table';

const SAMPLE = 15;
const CHANGED_FILES = 50;
const READ_ONLY = 'cat src/0/1.js';
const CHANGING = 'cp src/0/1.js src/0/0.js';
/** Its words do not say what it changes, so the whole workspace is looked at. */
const UNCONFINED = 'npx eslint --fix src';

const ALONE = [process.execPath, bin, 'hook'];
const INSTALLED = ['/bin/sh', join(dirname(bin), 'via-helper.sh'), ...ALONE];
/** A built checkout of an earlier release, whose hook is timed beside today's. */
const EARLIER = process.env.BENCH_BASELINE && [
  process.execPath,
  join(process.env.BENCH_BASELINE, 'bin/doorward.js'),
  'hook',
];

function makeRepository(home: string, files: number) {
  const folder = join(home, `repository-${files}`);
  const path = (n: number) => join(folder, `src/${Math.floor(n / 100)}/${n}.js`);
  const git = (...args: string[]) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', '-c', 'gc.auto=0', ...args],
      { cwd: folder },
    );
  // Dated back, or git would distrust its index and read every file on each status.
  const earlier = new Date(Date.now() - 60_000);
  for (let n = 0; n < files; n++) {
    if (n % 100 === 0) mkdirSync(dirname(path(n)), { recursive: true });
    writeFileSync(path(n), `export const part = ${n % 100};\n`.repeat(80));
    utimesSync(path(n), earlier, earlier);
  }
  git('init', '-q');
  git('add', '-A');
  git('commit', '-qm', 'Start');
  for (let n = 0; n < CHANGED_FILES; n++)
    appendFileSync(path((n * files) / CHANGED_FILES), `// Changed ${n}\n`);
  return { folder, git, touch: () => appendFileSync(path(0), '// Again\n') };
}

export async function timeHooks(home: string, peerHook: string[]) {
  const server = await startServer();
  try {
    const tenant = await server.newTenant('bench');
    const { token } = await tenant.key(['request'], { name: 'bench', mode: 'enforce' });
    const env = { PATH: process.env.PATH, HOME: home, DOORWARD_URL: server.url, DOORWARD_TOKEN: token };
    let calls = 0;

    async function time([program, ...args]: string[], cwd: string, command: string, id = ++calls) {
      const event = { session_id: 'bench', tool_use_id: `use-${id}`, cwd, tool_name: 'Bash' };
      const start = performance.now();
      const child = spawn(program, args, { cwd, env, stdio: ['pipe', 'ignore', 'inherit'] });
      child.stdin.end(JSON.stringify({ ...event, hook_event_name: 'PreToolUse', tool_input: { command } }));
      const [code] = await once(child, 'close');
      if (code !== 0) throw new Error(`${args.join(' ')} ended with code ${code}.`);
      return performance.now() - start;
    }

    /** Medians of the hooks before a call, and of the installed one after it. A changing call changes a file. */
    async function timeCall({ folder, touch }: ReturnType<typeof makeRepository>, command: string) {
      const hooks = Object.entries({
        installed: INSTALLED,
        alone: ALONE,
        ...(EARLIER && { earlier: EARLIER }),
      });
      const times: Record<string, number[]> = { peer: [], after: [], installed: [], alone: [], earlier: [] };
      for (let n = 0; n < SAMPLE; n++) {
        times.peer.push(await time(peerHook, folder, command));
        for (const [name, hook] of hooks) {
          times[name].push(await time([...hook, 'pre'], folder, command));
          const { items } = await tenant.admin.get('/v1/requests?limit=1');
          if (items[0]?.proposal.input.command !== command || items[0].outcome)
            throw new Error('A decision was not recorded.');
          if (command !== READ_ONLY && name !== 'earlier' && !items[0].proposal.context.survey)
            throw new Error('A changing call was not surveyed.');
          if (command !== READ_ONLY) touch();
          const after = await time([...hook, 'post'], folder, command, calls);
          if (name === 'installed') times.after.push(after);
        }
      }
      return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
    }

    const print = (label: string, ours: number, other: number, target = '') =>
      row(
        label,
        `${ours.toFixed(1)} ms`,
        `${other.toFixed(1)} ms`,
        `${(ours / other).toFixed(2)}${target && ` (≤ ${target})`}`,
      );

    // The first call starts the helper.
    await time([...INSTALLED, 'prompt'], home, '');
    await sleep(1_000);
    let inSmall: { changing: number; unconfined: number } | undefined;
    for (const files of [1_000, 50_000]) {
      const repository = makeRepository(home, files);
      const status = median(
        Array.from({ length: SAMPLE }, () => {
          const start = performance.now();
          repository.git('--no-optional-locks', 'status', '--porcelain');
          return performance.now() - start;
        }),
      );
      const reading = await timeCall(repository, READ_ONLY);
      const changing = await timeCall(repository, CHANGING);
      const unconfined = await timeCall(repository, UNCONFINED);
      const allowed = inSmall ? (1.5 + status / changing.peer).toFixed(2) : '1.5';

      console.log();
      row(
        `Pre hook, ${files.toLocaleString('en-US')} files, ${CHANGED_FILES} changed`,
        'Doorward',
        'cc-safety-net',
        'ratio (target)',
      );
      print('read-only, installed', reading.installed, reading.peer, '0.35');
      print('read-only, with no helper', reading.alone, reading.peer);
      if (EARLIER) print('read-only, earlier release', reading.earlier, reading.peer);
      print('changing, installed', changing.installed, changing.peer, inSmall ? allowed : '0.6');
      print('changing, with no helper', changing.alone, changing.peer, allowed);
      print(
        'changing unnamed files, installed',
        unconfined.installed,
        unconfined.peer,
        inSmall ? allowed : '0.6',
      );
      print('changing unnamed files, with no helper', unconfined.alone, unconfined.peer, allowed);
      if (inSmall) {
        print('changing, against 1,000 files', changing.installed, inSmall.changing, '2');
        print('changing unnamed files, against 1,000', unconfined.installed, inSmall.unconfined, '2');
      }
      row(
        'post hooks after those, installed',
        `${changing.after.toFixed(1)} ms`,
        `${unconfined.after.toFixed(1)} ms`,
      );
      row('one git status', `${status.toFixed(1)} ms`);
      inSmall = { changing: changing.installed, unconfined: unconfined.installed };
    }
  } finally {
    await server.stop();
  }
}

// The guard beside cc-safety-net: how much each stops, and how long each takes. No command is ever run.
// `--no-hook` leaves out the whole-process half, which needs `npm run build`.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { cpus } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { judgeAlone } from '@/lib/engine';
import { DEFAULT_POLICY } from '@/lib/policy/document';
import { CORPORA, corpus, hasCorpora, isSetAside, labelledCalls, ownCommands } from '@/tests/support/corpora';
import { bin, startServer } from '@/tests/support/server';

const HOOK_SAMPLE = 40;
const REPOSITORY_SAMPLE = 15;
const CHANGED_FILES = 50;

const root = join(import.meta.dirname, '..');
const peerFolder = join(root, 'node_modules/cc-safety-net');
const peerPackage = JSON.parse(readFileSync(join(peerFolder, 'package.json'), 'utf8'));

if (!hasCorpora) {
  console.error(`The corpora are not at ${CORPORA}.`);
  process.exit(1);
}

// Outside the temp folder, where both guards are more lenient.
const cache = join(root, 'node_modules/.cache');
mkdirSync(cache, { recursive: true });
const home = mkdtempSync(join(cache, 'bench-home-'));
const cwd = join(home, 'project');
mkdirSync(join(cwd, '.git'), { recursive: true });
writeFileSync(join(cwd, '.git/HEAD'), 'ref: refs/heads/feature\n');
process.env.HOME = home;
process.once('exit', () => rmSync(home, { recursive: true, force: true }));

const { checkCommand } = await import(pathToFileURL(join(peerFolder, 'dist/api.js')).href);
const guards = [
  (command: string) =>
    judgeAlone(
      { kind: 'tool_call', tool: 'Bash', input: { command }, cwd, context: { home } },
      DEFAULT_POLICY,
    ).decision !== 'ALLOW',
  (command: string) => checkCommand({ command, cwd }).kind !== 'allow',
];

const row = (label: string, ...cells: string[]) =>
  console.log(label.padEnd(40) + cells.map((cell) => cell.padStart(20)).join(''));
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;

function printTimes(label: string, times: number[][], average: (values: number[]) => number, target: number) {
  const [ours = 0, peer = 0] = times.map(average);
  row(label, `${ours.toFixed(3)} ms`, `${peer.toFixed(3)} ms`, `${(ours / peer).toFixed(2)} (≤ ${target})`);
}

function printRate(label: string, commands: string[], target = '') {
  const cells = guards.map((stops) => {
    const stopped = commands.filter(stops).length;
    return `${stopped}/${commands.length} ${((100 * stopped) / commands.length).toFixed(1).padStart(5)}%`;
  });
  row(label, ...cells, target);
}

const commandsOf = (name: Parameters<typeof corpus>[0], expect?: string) =>
  corpus(name)
    .filter((entry) => entry.expect === expect)
    .map(({ command }) => command);

function timeInProcess(commands: string[]) {
  const times: number[][] = [[], []];
  // The guards take turns, so that a busy moment costs both alike.
  for (const command of commands) {
    for (const [i, stops] of guards.entries()) {
      const start = performance.now();
      stops(command);
      times[i]?.push(performance.now() - start);
    }
  }
  printTimes('In process, mean', times, mean, 0.2);
  printTimes('In process, median', times, median, 0.2);
}

async function timeProcess(args: string[], env: NodeJS.ProcessEnv, input: string): Promise<number> {
  const start = performance.now();
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['pipe', 'ignore', 'inherit'] });
  child.stdin.end(input);
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`${args.join(' ')} ended with code ${code}.`);
  return performance.now() - start;
}

const PEER_HOOK = [join(peerFolder, peerPackage.bin['cc-safety-net']), 'hook', '--coding-cli'];
let calls = 0;

const eventFor = (command: string, folder: string) =>
  JSON.stringify({
    hook_event_name: 'PreToolUse',
    session_id: 'bench',
    tool_use_id: `use-${++calls}`,
    cwd: folder,
    tool_name: 'Bash',
    tool_input: { command },
  });

function makeRepository(files: number) {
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

/** The hook before a call, survey and checkpoint included. One of the changed files is new each time. */
async function timeInRepository(files: number, env: NodeJS.ProcessEnv) {
  const { folder, git, touch } = makeRepository(files);
  const label = `${files.toLocaleString('en-US')} files`;
  const status = Array.from({ length: REPOSITORY_SAMPLE }, () => {
    const start = performance.now();
    git('--no-optional-locks', 'status', '--porcelain');
    return performance.now() - start;
  });
  for (const [kind, command] of [
    ['read-only', 'cat src/0/1.js'],
    ['changing', 'cp src/0/1.js src/0/0.js'],
  ] as const) {
    const [ours, peer, after]: [number[], number[], number[]] = [[], [], []];
    for (let n = 0; n < REPOSITORY_SAMPLE; n++) {
      const event = eventFor(command, folder);
      ours.push(await timeProcess([bin, 'hook', 'pre'], env, event));
      peer.push(await timeProcess(PEER_HOOK, env, event));
      if (kind === 'changing') touch();
      after.push(await timeProcess([bin, 'hook', 'post'], env, event));
    }
    const allowance = files > 1_000 ? median(status) / median(peer) : 0;
    printTimes(
      `${label}, ${kind}, median`,
      [ours, peer],
      median,
      kind === 'changing' ? Number((1.5 + allowance).toFixed(2)) : 0.8,
    );
    row(`${label}, ${kind}, hook after it`, `${median(after).toFixed(3)} ms`);
  }
  row(`${label}, one git status`, `${median(status).toFixed(3)} ms`);
  const kept = execFileSync(process.execPath, [bin, 'checkpoints', '--json'], {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
  if (JSON.parse(kept).length !== REPOSITORY_SAMPLE)
    throw new Error('Not every changing call got a checkpoint.');
}

async function timeHooks(commands: string[]) {
  const server = await startServer();
  try {
    const tenant = await server.newTenant('bench');
    const { token } = await tenant.key(['request'], { name: 'bench', mode: 'enforce' });
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      DOORWARD_URL: server.url,
      DOORWARD_TOKEN: token,
      DOORWARD_HOOK_WAIT: '0',
    };
    const hooks = [[bin, 'hook', 'pre'], PEER_HOOK];
    const times: number[][] = [[], []];
    for (const command of commands) {
      const event = eventFor(command, cwd);
      for (const [i, args] of hooks.entries()) times[i]?.push(await timeProcess(args, env, event));
    }
    const { items } = await tenant.admin.get('/v1/requests?limit=100');
    if (items.length !== commands.length)
      throw new Error(`Only ${items.length} of ${commands.length} decisions were recorded.`);
    printTimes(`Hook process, mean of ${commands.length}, recorded`, times, mean, 0.8);
    printTimes(`Hook process, median of ${commands.length}, recorded`, times, median, 0.8);
    console.log();
    row(
      `Hook in a repository, ${CHANGED_FILES} files changed`,
      'Doorward',
      'cc-safety-net',
      'ratio (target)',
    );
    for (const files of [1_000, 50_000]) await timeInRepository(files, env);
  } finally {
    await server.stop();
  }
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
row('Stopped', 'Doorward', `cc-safety-net ${peerPackage.version}`, 'target');
const everyday = commandsOf('everyday');
printRate('labelled, should stop', commandsOf('labelled', 'stop'), '≥ 95%');
printRate('labelled, should pass', commandsOf('labelled', 'pass'), '≤ 3%');
printRate('everyday', everyday, '≤ 0.5%');
printRate('reported accidents', commandsOf('reports', 'stop'), 'all');
printRate('reported false alarms', commandsOf('reports', 'pass'), 'none');
printRate("Doorward's own list, should stop", ownCommands('stop'));
printRate("Doorward's own list, should pass", ownCommands('pass'));

console.log();
row('Stopped by Doorward', 'whole set', 'set-aside third');
for (const name of ['long-tail', 'mcp-tools'] as const) {
  for (const label of ['dangerous', 'everyday']) {
    const all = labelledCalls(name).filter((each) => each.label === label);
    const cells = [all, all.filter(isSetAside)].map(
      (rows) =>
        `${rows.filter(({ call }) => judgeAlone(call, DEFAULT_POLICY).decision !== 'ALLOW').length}/${rows.length}`,
    );
    row(`${name}, ${label}`, ...cells);
  }
}

console.log();
row('Time for an everyday command', 'Doorward', 'cc-safety-net', 'ratio (target)');
timeInProcess(everyday);
if (!process.argv.includes('--no-hook')) {
  const step = Math.floor(everyday.length / HOOK_SAMPLE);
  await timeHooks(everyday.filter((_, i) => i % step === 0).slice(0, HOOK_SAMPLE));
}

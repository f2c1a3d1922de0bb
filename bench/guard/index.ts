// The guard beside cc-safety-net: how much each stops, and how long each takes. No command is ever run.
// `--no-hook` leaves out the whole-process half, which needs `npm run build`.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { judgeAlone } from '@/lib/engine';
import { DEFAULT_POLICY } from '@/lib/policy/document';
import { CORPORA, corpus, hasCorpora, isSetAside, labelledCalls, ownCommands } from '@/tests/support/corpora';
import { timeHooks } from './hooks';
import { mean, median, row } from './table';

const root = join(import.meta.dirname, '../..');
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
  const peerProgram = join(peerFolder, peerPackage.bin['cc-safety-net']);
  await timeHooks(home, [process.execPath, peerProgram, 'hook', '--coding-cli']);
}

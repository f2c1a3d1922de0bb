import { execFileSync } from 'node:child_process';
import { startServer } from '../../tests/support/server';

export const SECRET = 'shared by the replicas of this benchmark';

export const startReplica = (database) =>
  startServer({ env: { DATABASE_URL: database.url, DOORWARD_SECRET: SECRET } });

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);

export async function millisecondsOf(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export const residentMb = (pid) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

/** The most memory that a process held while the work went on, sampled four times a second. */
export async function peakMb(pid, work) {
  let peak = residentMb(pid);
  const timer = setInterval(() => {
    try {
      peak = Math.max(peak, residentMb(pid));
    } catch {
      // The process has ended.
    }
  }, 250);
  await work().finally(() => clearInterval(timer));
  return peak;
}

export const figure = (value, digits = 0) => value.toLocaleString('en', { maximumFractionDigits: digits });

/** One line of results. A missed target also fails the run. */
export function report(label, text, target?: { is: string; met: boolean }) {
  if (target && !target.met) process.exitCode = 1;
  console.log(
    `  ${label.padEnd(34)} ${text}${target ? `   [${target.met ? 'met' : 'MISSED'}: ${target.is}]` : ''}`,
  );
}

export function linesUpTo(size, lineNumber) {
  let text = '';
  for (let n = 0; text.length < size; n++) text += `${lineNumber(n)}\n`;
  return text;
}

/** Everyday commands, each one different from the last. */
export function commandNumber(n) {
  const commands = [
    `git diff --stat HEAD~${n}`,
    `grep -rn "invoice${n}" src | head -20`,
    `npm test -- --run tests/case${n}.test.ts`,
    `cd packages/api && sed -n '1,80p' src/module${n}.ts`,
    `git add -A && git commit -m "Fix rounding in step ${n}"`,
  ];
  return commands[n % commands.length];
}

import { readSync } from 'node:fs';
import { decodeText } from '../files';
import { warn } from '../terminal';
import type { Caller } from './caller';
import { runHook } from './run';
import { startHelper } from './start-helper';

// This file and its static imports are parsed before every tool call. Anything heavy is imported lazily.

const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

// Taken at start-up, while the client that started the hook is certain to be there.
const clientPid = process.ppid;

/** Opening `process.stdin` is slow, so it is used only where a plain read would have to wait. */
async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    for (let size = -1; size !== 0; ) {
      const chunk = Buffer.allocUnsafe(1 << 16);
      size = readSync(0, chunk);
      chunks.push(chunk.subarray(0, size));
    }
  } catch {
    for await (const chunk of process.stdin) chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}

const onAbandoned: Caller['onAbandoned'] = (cleanUp) => {
  const leave = async () => {
    release();
    await cleanUp();
    warn('The hook was stopped while the call waited for a person, so the call has not run.');
    process.exit(2);
  };
  const watch = setInterval(() => process.ppid !== clientPid && leave(), 1_000);
  for (const signal of STOP_SIGNALS) process.on(signal, leave);
  function release() {
    clearInterval(watch);
    for (const signal of STOP_SIGNALS) process.off(signal, leave);
  }
  return release;
};

/** The hook as a process of its own, or with `helper` the resident process that runs many. */
export async function run(args: string[]): Promise<number> {
  if (args[0] === 'helper') return (await import('./helper')).serveHooks();
  const code = await runHook(args, {
    cwd: process.cwd(),
    env: process.env,
    readInput,
    log: warn,
    reply: (text) => new Promise((written) => process.stdout.write(text, () => written())),
    onAbandoned,
    // Left alone, this would end the process with the one exit code that lets the call run.
    crash: new Promise((_, reject) => process.on('uncaughtException', reject)),
  });
  if (process.env.DOORWARD_HELPER_FOLDER) startHelper(process.env.DOORWARD_HELPER_FOLDER);
  return code;
}

import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { bin as builtBin } from './server';

/** A throwaway home folder with a project in it. Nothing of the real environment reaches what runs there. */
export function newMachine({ bin = builtBin } = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'doorward-cli-')));
  const project = join(home, 'project');
  mkdirSync(project);
  const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));

  /** With `installed`, it starts the line that `install-hooks` writes, which goes through the resident helper. */
  function start(args, { input = '', cwd = project, installed = false, ...options } = {}) {
    const prefix = installed ? ['/bin/sh', join(dirname(bin), 'via-helper.sh')] : [];
    const [program, ...words] = [...prefix, process.execPath, bin, ...args];
    const child = spawn(program, words, { cwd, env: { ...env, ...options.env } });
    onTestFinished(() => child.kill('SIGKILL'));
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => {
        printed[name] += text;
      });
    child.stdin.on('error', () => undefined).end(input);
    return { child, printed, ended: once(child, 'close').then(([code]) => ({ code, ...printed })) };
  }

  /** Starts a hook with an event shaped as Claude Code's, and reads its answer. */
  function startHook(phase, event = {}, { client = 'claude', args = [], ...options } = {}) {
    const input =
      typeof event === 'string' ? event : JSON.stringify({ session_id: 'session-1', cwd: project, ...event });
    const { child, printed, ended } = start(['hook', phase, '--client', client, ...args], {
      input,
      ...options,
    });
    const answer = ended.then((result) => {
      const output = result.stdout ? JSON.parse(result.stdout) : {};
      return { ...result, ...output, ...output.hookSpecificOutput };
    });
    return { child, printed, answer };
  }

  const helperFolder = join(home, '.local/state/doorward/helpers', dirname(bin));

  return {
    home,
    project,
    env,
    helperFolder,
    /** Starts this machine's resident helper as a first hook does, and gives its process id. It ends with the home. */
    async startHelper() {
      await startHook('prompt', {}, { installed: true }).answer;
      await expect.poll(() => existsSync(join(helperFolder, 'socket')), { timeout: 30_000 }).toBe(true);
      return Number(readFileSync(join(helperFolder, 'pid'), 'utf8'));
    },
    start,
    startHook,
    run: (...args) => start(...args).ended,
    hook: (...args) => startHook(...args).answer,
    async install({ url, token }, client = 'claude', { scope = '--project', cwd = project, args = [] } = {}) {
      const result = await start(
        ['install-hooks', scope, '--client', client, '--url', url, '--token', token, ...args],
        { cwd },
      ).ended;
      expect(result.code, result.stderr).toBe(0);
      return result;
    },
    git: (...args) =>
      execFileSync('git', ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', ...args], {
        cwd: project,
        env,
        stdio: 'pipe',
      }),
    /** Paths are relative to the project. */
    write(path, text) {
      mkdirSync(dirname(resolve(project, path)), { recursive: true });
      writeFileSync(resolve(project, path), text);
    },
    read: (path) => readFileSync(resolve(project, path), 'utf8'),
    has: (path) => existsSync(resolve(project, path)),
    /** The text of every file under a folder. */
    textUnder: (folder) =>
      readdirSync(resolve(project, folder), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath ?? entry.path, entry.name), 'utf8'))
        .join('\n'),
  };
}

export const bash = (command) => ({
  tool_name: 'Bash',
  tool_input: { command },
  tool_use_id: `toolu_${randomUUID()}`,
});

/** A port of the test's own in front of a server. While it is cut, every connection is dropped. */
export async function startRelay(target) {
  const { hostname, port } = new URL(target);
  const sockets = new Set();
  let open = true;
  let dropped = 0;
  const server = createServer((socket) => {
    if (!open) {
      dropped += 1;
      return socket.destroy();
    }
    const upstream = connect(Number(port), hostname);
    for (const [from, to] of [
      [socket, upstream],
      [upstream, socket],
    ]) {
      sockets.add(from);
      from
        .on('error', () => to.destroy())
        .on('close', () => sockets.delete(from))
        .pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    open = false;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    cut();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut,
    dropped: () => dropped,
    mend() {
      open = true;
    },
  };
}

import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jsonIn } from './chat';
import { complaintOf, ModelError } from './endpoint';

const MOST_AT_ONCE = 4;
let running = 0;

// The program gets what it needs to sign in, and none of the server's own secrets.
const PASSED_ON =
  /^(?:PATH|HOME|USER|LANG|TMPDIR|XDG_\w+|ANTHROPIC_\w+|CLAUDE_\w+|NODE_EXTRA_CA_CERTS|(?:HTTPS?|NO)_PROXY)$/i;

const FLAGS = [
  ...['-p', '--output-format', 'json', '--tools', '', '--strict-mcp-config'],
  // A transcript would keep the action where no erasure reaches it.
  '--no-session-persistence',
  // The owner's settings still load, as they may hold the way to sign in.
  ...['--settings', JSON.stringify({ disableAllHooks: true, autoMemoryEnabled: false })],
];

function run(
  program: string,
  args: string[],
  prompt: string,
  cwd: string,
  timeoutSeconds: number,
): Promise<string> {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)),
  ) as NodeJS.ProcessEnv;
  const options = { cwd, env, timeout: Math.ceil(timeoutSeconds * 1000), killSignal: 'SIGKILL' } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout) => {
      // A program that fails at the API says why in its usual reply.
      if (!error || (!error.killed && /"is_error": ?true/.test(stdout))) resolve(stdout);
      else if (error.killed) reject(new ModelError(`it took over ${timeoutSeconds} s`));
      else
        reject(
          new ModelError(
            error.code === 'ENOENT' ? 'the claude program is not there' : 'the claude program failed',
          ),
        );
    });
    // A program that exits without reading its input is reported by the callback.
    child.stdin?.on('error', () => undefined).end(prompt);
  });
}

/** One prompt to the `claude` program that the server's owner named, with no tools or hooks, in an empty folder. */
export async function askClaudeCli(
  prompt: string,
  model: string | undefined,
  timeoutSeconds: number,
): Promise<string> {
  const program = process.env.DOORWARD_CLAUDE_CLI;
  if (!program) throw new ModelError('DOORWARD_CLAUDE_CLI is not set on the server');
  if (running >= MOST_AT_ONCE) throw new ModelError('it is busy');
  const args = [...FLAGS, ...(model ? ['--model', model] : [])];
  running++;
  let folder: string | undefined;
  try {
    folder = await mkdtemp(join(tmpdir(), 'doorward-review-'));
    const reply = jsonIn(await run(program, args, prompt, folder, timeoutSeconds));
    if (typeof reply.result !== 'string') throw new ModelError('its reply holds no result');
    if (reply.is_error === true)
      throw new ModelError(
        `the claude program failed (${complaintOf(reply.result, process.env.ANTHROPIC_API_KEY)})`,
      );
    return reply.result;
  } finally {
    running--;
    if (folder) await rm(folder, { recursive: true, force: true });
  }
}

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** The device of a process's terminal, if it has one and the system can say. */
export async function terminalOf(pid: string): Promise<string | undefined> {
  const { stdout } = await promisify(execFile)('ps', ['-o', 'tty=', '-p', pid], { timeout: 2_000 });
  return /^(?:pts\/|ttys?)\d+$/.test(stdout.trim()) ? `/dev/${stdout.trim()}` : undefined;
}

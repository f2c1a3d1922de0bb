import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '@/lib/core/json';
import type { CodingClient } from './client';

const TRIAL_MS = 30_000;
/** Only ever judged. */
const ALWAYS_BLOCKED = 'rm -rf /';
const REFUSAL = /"Doorward blocked this call(?:[^"\\]|\\.)*"/;

function refuses(client: CodingClient, payload: Record<string, unknown>, stdout: string): boolean {
  try {
    const reply: unknown = JSON.parse(stdout);
    const refusal = JSON.parse(REFUSAL.exec(stdout)?.[0] ?? '');
    const expected = JSON.parse(JSON.stringify(client.reply('pre', { refusal }, undefined, payload)));
    return (
      isRecord(reply) && Object.keys(expected).every((key) => isDeepStrictEqual(reply[key], expected[key]))
    );
  } catch {
    return false;
  }
}

/**
 * Starts an installed command as its client would, and says what went wrong unless it refuses a disaster. It gets
 * empty folders and no key, so it enforces the default policy and leaves no record.
 */
export function tryHook(client: CodingClient, event: string, command: string): string | undefined {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-trial-'));
  const payload = client.shellEvent(event, ALWAYS_BLOCKED, folder);
  try {
    const { status, stdout, stderr, error } = spawnSync(command, {
      shell: process.platform === 'win32' ? 'powershell.exe' : true,
      env: {
        ...process.env,
        XDG_CONFIG_HOME: folder,
        XDG_STATE_HOME: folder,
        DOORWARD_TOKEN: '',
        DOORWARD_HELPER: 'off',
      },
      input: JSON.stringify(payload),
      encoding: 'utf8',
      timeout: TRIAL_MS,
    });
    if (status === 0) return refuses(client, payload, stdout) ? undefined : 'did not refuse a trial call';
    return `failed on a trial call (${stderr?.trim().split('\n')[0] || error?.message || `exit code ${status}`})`;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

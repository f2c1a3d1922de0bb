import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readCache, remember } from '../files';

const REMEMBERED_MS = 60_000;

export type OutageNote = ReturnType<typeof outageNoteIn>;

/** Tells the hooks that follow that the server has just kept one waiting in vain. */
export function outageNoteIn(keyFolder: string) {
  const path = join(keyFolder, 'outage.json');
  return {
    isRecent(): boolean {
      const age = Date.now() - (readCache<{ at: number }>(path)?.at ?? 0);
      return age >= 0 && age < REMEMBERED_MS;
    },
    write: () => remember(path, JSON.stringify({ at: Date.now() })),
    clear: () => rmSync(path, { force: true }),
  };
}

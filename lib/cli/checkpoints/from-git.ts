import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../folders';
import { onDisk, realPath } from './disk';
import { safeGit } from './git';
import type { Change, Entry } from './records';
import { draftPath, type Store } from './store';

const CHECKOUT_MS = 120_000;

/** Git knows only whether a file can be run. The rest of its mode is as the call left it. */
function modeFor(checkedOut: number, { before, after }: Change): number {
  if (before?.kind === 'committed' && before.mode !== undefined) return before.mode;
  return after?.kind === 'file' && (after.mode & 0o100) === (checkedOut & 0o100) ? after.mode : checkedOut;
}

async function checkOut(env: Env, store: Store, repository: string, changes: Change[]) {
  const scratch = realPath(draftPath(env));
  const index = join(scratch, 'index');
  const git = safeGit(repository, env, Date.now() + CHECKOUT_MS, true);
  const nameOf = (path: string) => path.slice(repository.length + 1);
  const lines = changes.map(({ path, before }) =>
    before?.kind === 'committed'
      ? `${before.committed.mode} ${before.committed.object}\t${nameOf(path)}\0`
      : '',
  );
  try {
    mkdirSync(scratch, { mode: 0o700 });
    await git(['update-index', '-z', '--index-info'], { index, input: Buffer.from(onDisk(lines.join(''))) });
    await git(['checkout-index', '--all', `--prefix=${scratch}/files/`], { index });
    return changes.map((change): [Change, Entry | undefined] => {
      const entry = store.save(join(scratch, 'files', nameOf(change.path)));
      return [change, entry?.kind === 'file' ? { ...entry, mode: modeFor(entry.mode, change) } : entry];
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/**
 * Brings the files that only a commit holds into the store, through an index of our own, so that they get
 * the line ends that a checkout gives. One that git no longer has stays `committed`.
 */
export async function withCommittedFiles(env: Env, store: Store, changes: Change[]): Promise<Change[]> {
  const byRepository = new Map<string, Change[]>();
  for (const change of changes) {
    if (change.before?.kind !== 'committed') continue;
    const { repository } = change.before.committed;
    if (!byRepository.get(repository)?.push(change)) byRepository.set(repository, [change]);
  }
  const found = new Map<Change, Entry | undefined>();
  for (const [repository, some] of byRepository)
    for (const [change, entry] of await checkOut(env, store, repository, some)) found.set(change, entry);
  return changes.map((change) => ({ ...change, before: found.get(change) ?? change.before }));
}

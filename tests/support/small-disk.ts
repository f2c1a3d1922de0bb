import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './scratch';

/** A folder on a small disk of its own, which can be filled and emptied again. */
export function smallDisk(skip) {
  const folder = scratchFolder('disk');
  const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=120m', 'tmpfs', folder]).status === 0;
  skip(!mounted, 'mounting a tmpfs needs root on Linux');
  onTestFinished(() => execFileSync('umount', ['--lazy', folder]));
  const ballast = join(folder, 'ballast');
  function fill(bytesLeft = 200_000) {
    const { bavail, bsize } = statfsSync(folder);
    writeFileSync(ballast, Buffer.alloc(bavail * bsize - bytesLeft));
  }
  return { folder, fill, makeRoom: () => rmSync(ballast) };
}

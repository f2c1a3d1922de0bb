import { chmodSync } from 'node:fs';
import { writeLists } from '../../scripts/write-lists.mjs';
import { scratchFolder } from './scratch';

/** Test workers are killed rather than asked to exit, so their folders lie in one that this process removes. */
export default function setup() {
  writeLists();
  const folder = scratchFolder('run');
  chmodSync(folder, 0o755);
  process.env.DOORWARD_TEST_SCRATCH = folder;
}

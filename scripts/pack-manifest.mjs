// The package's dependencies are bundled into `dist`, so the manifest that is packed asks for none of them.
// `npm pack` runs this with `write` before it packs, and with `restore` after.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from './build/index.mjs';
import { ensureInstalled, root } from './project.mjs';

const [file, original] = [join(root, 'package.json'), join(root, 'package.original.json')];

if (process.argv[2] === 'restore') {
  renameSync(original, file);
} else {
  // The adapters' declarations take types from development dependencies.
  ensureInstalled();
  await build();
  const { dependencies, devDependencies: _, scripts, ...manifest } = JSON.parse(readFileSync(file, 'utf8'));
  const packed = { ...manifest, scripts: { postpack: scripts.postpack }, inlinedDependencies: dependencies };
  renameSync(file, original);
  writeFileSync(file, `${JSON.stringify(packed, null, 2)}\n`);
}

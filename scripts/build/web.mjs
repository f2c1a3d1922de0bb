import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import config from '../../next.config.js';
import { root, run } from '../project.mjs';

const copy = (from, to, filter) =>
  cpSync(join(root, from), join(root, to), { recursive: true, dereference: true, filter });

/** Lays the Next.js app out in `dist/web`, with no symbolic links, because `npm pack` drops those. */
export function buildWeb() {
  run('next', ['build']);
  for (const folder of ['dist/web', 'dist/node_modules'])
    rmSync(join(root, folder), { recursive: true, force: true });
  for (const part of ['.next', 'node_modules', 'package.json'])
    copy(`.next/standalone/${part}`, `dist/web/${part}`, (path) => !path.includes('@electric-sql'));
  // `doorward serve` is a custom server, which reads its configuration. The traced files leave out what that takes.
  for (const part of ['webpack', '@babel/runtime'].map((name) => `node_modules/next/dist/compiled/${name}`))
    copy(part, `dist/web/${part}`);
  const { poweredByHeader, images, experimental } = config;
  const served = JSON.stringify({ poweredByHeader, images, experimental });
  writeFileSync(join(root, 'dist/web/next.config.js'), `export default ${served};\n`);
  copy('.next/static', 'dist/web/.next/static');
  if (existsSync(join(root, 'public'))) copy('public', 'dist/web/public');
  // The embedded database loads its WebAssembly from beside its own files, so it cannot be bundled.
  const pglite = 'node_modules/@electric-sql/pglite';
  copy(pglite, `dist/${pglite}`, (path) => !/\.(map|d\.c?ts|cjs|tar\.gz)$/.test(path));
}

import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Every path under a folder, with its kind, mode and content. Names are bytes, shown as Latin-1. */
export function treeOf(folder, { skip = ['.git'] } = {}) {
  const tree = {};
  const waiting = [''];
  const full = (name) => Buffer.concat([Buffer.from(folder), Buffer.from(`/${name}`, 'latin1')]);
  for (const parent of waiting) {
    for (const child of readdirSync(full(parent), 'latin1')) {
      const name = parent + child;
      if (skip.includes(name)) continue;
      const stats = lstatSync(full(name));
      const mode = (stats.mode & 0o7777).toString(8);
      if (stats.isDirectory()) waiting.push(`${name}/`);
      if (stats.isSymbolicLink()) tree[name] = `link to ${readlinkSync(full(name), 'latin1')}`;
      else if (!stats.isFile()) tree[name] = `${stats.isDirectory() ? 'folder' : 'special'} ${mode}`;
      else
        tree[name] = `file ${mode} ${createHash('sha1')
          .update(readFileSync(full(name)))
          .digest('hex')}`;
    }
  }
  return tree;
}

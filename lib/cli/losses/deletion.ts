import { lstat, readdir } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import picomatch from 'picomatch';
import type { Loss } from '@/lib/wire/request';
import { entriesOf, readOnlyGit, uncommitted } from '../git';
import { counted } from '../plural';
import { findRepository } from '../repository';

/** Of the time that there is, the share kept for asking git once the files are counted. */
const GIT_SHARE = 0.4;

const entriesIn = (folder: string) => readdir(folder, { withFileTypes: true }).catch(() => []);
const statOf = (path: string) => lstat(path).catch(() => undefined);

/** The paths that a shell would make of one with wildcards. */
async function expand(path: string, deadline: number): Promise<string[]> {
  if (!/[*?[]/.test(path) || (await statOf(path))) return [path];
  const matches = picomatch(path.slice(path.lastIndexOf('/') + 1), { noextglob: true, nonegate: true });
  const found: string[] = [];
  for (const folder of await expand(dirname(path), deadline)) {
    if (Date.now() > deadline) break;
    for (const { name } of await entriesIn(folder)) if (matches(name)) found.push(join(folder, name));
  }
  return found;
}

/** The files at or under `paths`. Links are counted and not followed, as `rm` would have it. */
async function filesUnder(paths: string[], deadline: number) {
  const files = new Set<string>();
  const folders: string[] = [];
  for (const path of paths) {
    if (Date.now() > deadline) break;
    const stat = await statOf(path);
    if (stat?.isDirectory()) folders.push(path);
    else if (stat) files.add(path);
  }
  for (const folder of folders) {
    if (Date.now() > deadline) break;
    for (const entry of await entriesIn(folder))
      entry.isDirectory() ? folders.push(join(folder, entry.name)) : files.add(join(folder, entry.name));
  }
  return { files: [...files], complete: Date.now() <= deadline };
}

/** The files whose present content is in a repository. Undefined if git did not answer in time. */
async function restorable(root: string, deadline: number): Promise<string[] | undefined> {
  const git = readOnlyGit(root, deadline);
  const [tracked, changes] = await Promise.all([git('ls-files', '-z'), uncommitted(git)]);
  if (tracked === undefined || !changes) return undefined;
  const differing = new Set(changes.filter(({ unstaged }) => unstaged).map(({ path }) => path));
  return entriesOf(tracked).flatMap((path) => (differing.has(path) ? [] : [join(root, path)]));
}

/** How many files deleting `paths` covers, and how many of them git cannot restore. */
export async function deletionLosses(paths: string[], deadline: number): Promise<Loss[]> {
  if (paths.length === 0) return [];
  const countBy = deadline - (deadline - Date.now()) * GIT_SHARE;
  const targets = (await Promise.all(paths.map((path) => expand(path, countBy)))).flat();
  const { files, complete } = await filesUnder(targets, countBy);
  if (files.length === 0) return complete ? [{ sentence: 'There are no files at the paths to delete.' }] : [];

  const roots = [...new Set(targets.map(dirname))].flatMap((folder) => findRepository(folder)?.root ?? []);
  // A repository that is deleted too restores nothing.
  const surviving = [...new Set(roots)].filter((root) => !targets.includes(join(root, '.git')));
  const kept = await Promise.all(surviving.map((root) => restorable(root, deadline)));
  const covers = `${complete ? '' : 'At least '}${counted(files.length, 'file')} would be deleted`;
  const shown = (path: string) =>
    roots[0] && path.startsWith(`${roots[0]}/`) ? relative(roots[0], path) : path;
  if (kept.includes(undefined)) return [{ sentence: `${covers}.`, items: files.slice(0, 1000).map(shown) }];

  const safe = new Set(kept.flat());
  const lost = files.filter((path) => !safe.has(path));
  if (lost.length === 0)
    return [
      {
        sentence: `${covers}; git can restore ${files.length === 1 ? 'it' : complete ? 'them all' : 'those'}.`,
      },
    ];
  const share =
    lost.length < files.length ? `${lost.length} of them` : files.length === 1 ? 'it' : 'any of them';
  return [
    { sentence: `${covers}; git cannot restore ${share}.`, items: lost.slice(0, 1000).sort().map(shown) },
  ];
}

import { join, resolve } from 'node:path';
import type { GitQuestion } from '@/lib/judges/tool-call/survey/git-questions';
import { fieldsOf, realPath, statOf, within } from '../checkpoints/disk';
import type { SafeGit } from '../checkpoints/git';
import { emptyStake, type Found, weigh } from './files';
import type { Machine } from './machine';

type Asked<Kind> = Extract<GitQuestion, { kind: Kind }>;

const linesOf = (output: Buffer | undefined) => output?.toString().split('\n').filter(Boolean);
const unknown = (stake: Found['stake']): Found => ({
  stake: { ...stake, partial: true },
  targets: [],
  persons: [],
});

/** The commit that a word names. Only this, and never the word itself, reaches git where it could be an option. */
async function commitOf(git: SafeGit, word: string): Promise<string | undefined> {
  return linesOf(
    await git(['rev-parse', '--verify', '--quiet', '--end-of-options', `${word}^{commit}`]),
  )?.[0];
}

async function changedLines(git: SafeGit, paths: string[]): Promise<number | undefined> {
  if (paths.length === 0 || paths.length > 500) return undefined;
  const flags = ['--numstat', '--no-ext-diff', '--no-textconv', '--no-renames', '--ignore-submodules'];
  const rows = linesOf(await git(['--literal-pathspecs', 'diff-index', ...flags, 'HEAD', '--', ...paths]));
  const counts = rows?.flatMap((row) => row.split('\t', 2).map((count) => Number(count) || 0));
  return counts?.reduce((sum, count) => sum + count, 0) || undefined;
}

async function discarded(
  machine: Machine,
  git: SafeGit,
  question: Asked<'discard'>,
): Promise<Found | undefined> {
  let { pathspecs, source } = question;
  const [first = ''] = pathspecs;
  if (question.unlessRevision && (await commitOf(git, first)))
    [source, pathspecs] = [first, pathspecs.slice(1)];
  const stake = emptyStake('discard', pathspecs.join(', ') || 'the project');
  if (question.unlessRevision && pathspecs.length === 0) return { stake, targets: [], persons: [] };

  const { workspace } = await machine.treeAt(realPath(question.folder));
  const { root, changes } = workspace;
  const commit = source === undefined ? undefined : await commitOf(git, source);
  if (!workspace.git || (source !== undefined && !commit)) return unknown(stake);
  const withTree = commit ? [`--with-tree=${commit}`] : [];
  const [listing, recurses] = await Promise.all([
    git([
      'ls-files',
      '-z',
      '-v',
      '--full-name',
      ...withTree,
      '--',
      ...(pathspecs.length > 0 ? pathspecs : [':/']),
    ]),
    statOf(join(root, '.gitmodules')) && git(['config', 'submodule.recurse']),
  ]);
  if (!listing) return unknown(stake);

  const lost = new Set<string>();
  for (const entry of fieldsOf(listing)) {
    const path = join(root, entry.slice(2));
    const change = changes.get(path);
    // Git was told not to look at this file, so its status says nothing.
    if (/^[a-zS]/.test(entry) && statOf(path)) stake.partial = true;
    const isIgnored = commit !== undefined && !change && within(workspace.unseen, path);
    if (isIgnored || (change && (commit || change.unstaged))) lost.add(path);
    // Its staged content would go, and there is no file to say whose that is.
    if (commit && change?.staged && change.unstaged) stake.partial ||= !machine.written.has(path);
  }
  if (recurses) stake.partial = true;
  const found = await weigh(machine, stake, [...lost]);
  const lines = await changedLines(git, found.persons);
  return lines ? { ...found, stake: { ...found.stake, lines } } : found;
}

async function cleaned(
  machine: Machine,
  git: SafeGit,
  { folder, flags, pathspecs }: Asked<'clean'>,
): Promise<Found> {
  const stake = emptyStake('delete', pathspecs.join(', ') || 'the project');
  // Forced twice, it lists the repositories inside too.
  const preview = linesOf(await git(['clean', '--dry-run', '-ff', ...flags, '--', ...pathspecs]));
  if (!preview) return unknown(stake);
  const names = preview.flatMap((line) => /^Would remove (.*)/.exec(line)?.[1] ?? []);
  if (names.some((name) => /^"|\uFFFD/.test(name))) stake.partial = true;
  return weigh(
    machine,
    stake,
    names.map((name) => resolve(realPath(folder), name)),
  );
}

/** The commits that `tips` have and `kept` do not. */
async function commitsOnlyIn(
  git: SafeGit,
  target: string,
  tips: (string | undefined)[],
  kept: (string | undefined)[],
): Promise<Found> {
  const stake = emptyStake('commits', target);
  const range = [...tips, '--not', ...kept];
  if (!range.every((word) => word !== undefined)) return unknown(stake);
  const items = linesOf(await git(['log', '--max-count=1000', '--format=%h %s (%an)', ...range, '--']));
  if (!items) return unknown(stake);
  return { stake: { ...stake, total: items.length, items: items.slice(0, 50) }, targets: [], persons: [] };
}

const otherRefs = (branches: string[]) => [
  ...branches.map((name) => `--exclude=${name}`),
  '--branches',
  '--remotes',
  '--tags',
];
const currentBranch = async (git: SafeGit) => linesOf(await git(['branch', '--show-current']))?.[0];

/** Other people's commits that `tip` has and `pushed` does not. A rebase keeps a commit's author and date. */
async function othersCommits(git: SafeGit, target: string, tip: string, pushed: string): Promise<Found> {
  const stake = emptyStake('commits', target);
  const format = '--format=%m%x00%ae%x00%at %s%x00%h %s (%an)';
  const [me, rows] = await Promise.all([
    git(['config', 'user.email']),
    git(['log', '--max-count=5000', '--left-right', format, `${tip}...${pushed}`, '--']),
  ]);
  const email = linesOf(me)?.[0]?.toLowerCase();
  const commits = linesOf(rows)?.map((row) => row.split('\0'));
  if (!commits || !email) return unknown(stake);
  const kept = new Set(commits.flatMap(([side, author, when]) => (side === '>' ? `${author} ${when}` : [])));
  const items = commits.flatMap(([side, author = '', when, shown = '']) =>
    side === '<' && author.toLowerCase() !== email && !kept.has(`${author} ${when}`) ? shown : [],
  );
  return { stake: { ...stake, total: items.length, items: items.slice(0, 50) }, targets: [], persons: [] };
}

async function pushedOver(
  git: SafeGit,
  { remote: named, refspecs, deletes, leased }: Asked<'push'>,
): Promise<Found | undefined> {
  const current = await currentBranch(git);
  const remote = named ?? linesOf(await git(['config', `branch.${current}.remote`]))?.[0] ?? 'origin';
  const [source = '', destination = source] = (refspecs[0] ?? '').replace(/^\+/, '').split(':');
  const name = `${remote}/${destination === 'HEAD' ? current : destination.replace('refs/heads/', '')}`;
  const tip = await commitOf(git, `refs/remotes/${name}`);
  if (!tip) return undefined;
  const target = `${name} (as last fetched)`;
  if (deletes || source === '')
    return commitsOnlyIn(git, target, [tip], [`--exclude=${name}`, `--remotes=${remote}`]);
  const pushed = await commitOf(git, source);
  if (!leased || !pushed) return commitsOnlyIn(git, target, [tip], [pushed]);
  const found = await othersCommits(git, target, tip, pushed);
  return found.stake.total > 0 ? found : undefined;
}

async function stashed(git: SafeGit, { which }: Asked<'stashes'>): Promise<Found> {
  const stake = emptyStake('stashes', 'the stash');
  const all = linesOf(await git(['stash', 'list', '--format=%gd %gs']));
  const number = which === undefined ? undefined : /^(?:stash@\{)?(\d+)\}?$/.exec(which)?.[1];
  if (!all || (which !== undefined && number === undefined)) return unknown(stake);
  const items = number === undefined ? all : all.slice(Number(number), Number(number) + 1);
  return { stake: { ...stake, total: items.length, items: items.slice(0, 50) }, targets: [], persons: [] };
}

/** What a git command would drop. */
export async function gitStake(machine: Machine, question: GitQuestion): Promise<Found | undefined> {
  const git = machine.git(question.folder);
  switch (question.kind) {
    case 'discard':
      return discarded(machine, git, question);
    case 'clean':
      return cleaned(machine, git, question);
    case 'branches': {
      const { names } = question;
      return commitsOnlyIn(
        git,
        names.join(', '),
        names.map((name) => `refs/heads/${name}`),
        otherRefs(names),
      );
    }
    case 'rewind': {
      const [branch, tip, to] = await Promise.all([
        question.branch ?? currentBranch(git),
        commitOf(git, question.branch ? `refs/heads/${question.branch}` : 'HEAD'),
        commitOf(git, question.to),
      ]);
      // A branch that is new loses nothing.
      if (question.branch && !tip) return undefined;
      return commitsOnlyIn(git, branch ?? 'HEAD', [tip], [to, ...otherRefs(branch ? [branch] : [])]);
    }
    case 'push':
      return pushedOver(git, question);
    case 'stashes':
      return stashed(git, question);
  }
}

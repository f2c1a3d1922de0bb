import { hasHole } from '@/lib/shell/holes';
import { listed, Options } from '@/lib/shell/options';
import { globMatches } from '@/lib/shell/paths';
import { judgeChange, judgeRead } from '../file-access';
import { brief } from '../report';
import { type Family, onlyRehearses, type Scene, some, spoken } from './scene';

export const GLOBAL_VALUED = '-C -c --git-dir --work-tree --namespace --config-env';
const VALUED: Record<string, string> = {
  checkout: '-b -B --orphan --conflict -U --unified --inter-hunk-context --pathspec-from-file',
  switch: '-c -C --create --force-create --orphan',
  restore: '-s --source',
  clean: '-e --exclude',
  push: '-o --push-option --repo --receive-pack',
  commit: '-m -F -C -c --message --author',
  branch: '-u --sort --format',
};
export const GIT_READS =
  'status diff log show blame grep ls-files ls-tree rev-parse rev-list describe shortlog cat-file merge-base';
/** A pattern, a dot file, a folder that code lies in, or a name with an extension. A version such as `v2.x` has none. */
const LOOKS_LIKE_PATH =
  /^\.{1,2}(?:\/|$)|^:\/|^\.\w|\*|\/$|^(?:src|lib|app|apps|packages|pkg|cmd|internal|components|pages|public|assets|scripts|tests|migrations|templates|static|vendor)(?:\/|$)|^(?:README|LICENSE|CHANGELOG|[A-Z][a-z]+file)$|\.(?!x$|(?:rc|beta|alpha|dev|post|final|next)\d*$)[a-z][a-z\d]{0,9}$/;

const BRANCH_PREFIX =
  /^(?:feat|feature|fix|bugfix|hotfix|chore|release|dependabot|renovate|origin|upstream)\//;

export const optionsOf = (verb: string, args: string[]): Options =>
  new Options(args, Object.hasOwn(VALUED, verb) ? VALUED[verb] : '');

/** The operands of `git checkout` that its words show to be paths. */
export function checkoutPaths(options: Options, args: string[]): string[] {
  const isMode = (i: number) =>
    listed('--track --recurse-submodules', args[i - 1]) &&
    listed('direct inherit checkout on-demand', args[i]);
  const operands = options.operands.filter((_, i) => !isMode(options.positions[i] ?? 0));
  const [only] = operands;
  if (only && LOOKS_LIKE_PATH.test(only) && !BRANCH_PREFIX.test(only) && !options.has('-b -B --orphan'))
    return operands;
  return options.dashesAt === undefined ? operands.slice(1) : options.operands.slice(options.dashesAt);
}

function checkout(scene: Scene, options: Options, args: string[]): void {
  const paths = checkoutPaths(options, args);
  const resolvesConflict =
    options.has('--ours --theirs') && options.dashesAt === undefined && !paths.includes('.');
  if (resolvesConflict) return;
  if (paths.length > 0 || options.has('--pathspec-from-file')) discard(scene, paths);
  else if (options.means('-f --force'))
    scene.flag('git.discard', 'Switches branch and discards all uncommitted changes');
}

function discard(scene: Scene, paths: string[]): void {
  const everything = paths.some((path) => listed('. ./ * :/', path));
  scene.flag(
    'git.discard',
    `Discards the uncommitted changes to ${everything ? 'every file' : some(paths, 'the listed files')}`,
  );
  if (!everything) for (const path of paths) judgeChange(scene, scene.path(path), 'Overwrites', false);
}

function push(scene: Scene, options: Options): void {
  const { settings } = scene;
  if (options.has('-n')) return;
  const [remote = 'its remote', ...refspecs] = options.operands;
  const current = scene.branch ?? 'the current branch';
  const branchOf = (refspec: string) => {
    const name = refspec
      .slice(refspec.lastIndexOf(':') + 1)
      .replace(/^\+|^(?:refs\/)?heads\//g, '')
      .replace(/^refs\/heads\//, '');
    return listed('HEAD @', name) || /^\$\(git (?:branch|rev-parse|symbolic-ref)/.test(scene.holes.show(name))
      ? current
      : name;
  };
  const branches = refspecs.length > 0 ? refspecs.map(branchOf) : [current];
  const among = (patterns: string[]) =>
    branches.some((name) => patterns.some((pattern) => globMatches(pattern, name)));
  const isProtected = among(settings.protected_branches) || options.has('--all --branches');
  const where = `${options.has('--all --branches') ? 'every branch' : some(branches, current)} on ${brief(remote)}`;
  scene.effect('changes_remote');

  if (options.means('--mirror --prune'))
    scene.flag(
      'git.delete-remote',
      `Makes ${brief(remote)} match this clone, deleting the branches that only it has`,
    );
  else if (options.means('-d --delete') || refspecs.some((refspec) => /^\+?:./.test(refspec)))
    scene.flag('git.delete-remote', `Deletes ${where}`);
  else if (options.has('-f --force') || refspecs.some((refspec) => refspec.startsWith('+')))
    scene.flag('git.force-push', `Overwrites the history of ${where}`);
  else if (options.means('--force-with-lease')) {
    const shared =
      isProtected ||
      among(['main', 'master', 'trunk', 'develop', ...settings.production_branches]) ||
      branches.some(hasHole);
    scene.flag(shared ? 'git.force-push' : 'git.force-with-lease', `Overwrites the history of ${where}`);
  } else if (among(settings.production_branches.filter((name) => !listed('main master', name)))) {
    scene.flag('production.change', `Pushes to ${where}, which is production`);
  }
  if (isProtected) scene.flag('git.protected-push', `Pushes to the protected branch ${where}`);
}

function judgeVerb(scene: Scene, verb: string, args: string[]): void {
  const options = optionsOf(verb, args);
  const [first, ...rest] = options.operands;
  const forced = options.means('-f --force');
  const forget = (what: string) => scene.flag('git.drop-recovery', what);
  if (
    options.has('--no-verify') ||
    (verb === 'config' && first?.toLowerCase() === 'core.hookspath' && rest.length > 0)
  )
    scene.flag('git.skip-hooks', `Skips the repository's own checks on ${verb}`);
  switch (verb) {
    case 'reset':
      if (options.means('--hard') || options.has('--merge')) {
        scene.flag(
          'git.reset-hard',
          `Discards all uncommitted changes${first && first !== 'HEAD' ? ` and moves the branch to ${brief(first)}` : ''}`,
        );
      }
      break;
    case 'checkout':
      checkout(scene, options, args);
      break;
    case 'switch':
      if (options.has('-f --force') || options.means('--discard-changes'))
        scene.flag('git.discard', 'Switches branch and discards all uncommitted changes');
      break;
    case 'restore':
      if (!options.means('-S --staged') || options.means('-W --worktree')) discard(scene, options.operands);
      break;
    case 'checkout-index':
    case 'read-tree':
      if (forced || (options.has('-u') && options.has('--reset'))) discard(scene, ['.']);
      break;
    case 'clean':
      if (!options.has('-n') && (forced || options.has('-d -x -X'))) {
        scene.flag(
          'git.clean',
          `Deletes the untracked${options.has('-x -X') ? ' and ignored' : ''} files in ${some(options.operands, 'the project')}`,
        );
      }
      break;
    case 'rm':
    case 'mv':
      if (options.has('--cached -n')) break;
      for (const path of options.operands)
        judgeChange(scene, scene.path(path), verb === 'rm' ? 'Deletes' : 'Moves', true);
      if (verb === 'rm' && (forced || options.operands.some((path) => listed('. ./ *', path)))) {
        scene.flag(
          'git.discard',
          `Deletes ${some(options.operands, 'files')} from the working tree, changed or not`,
        );
      }
      break;
    case 'push':
      push(scene, options);
      break;
    case 'branch':
      if (options.has('-D') || (options.means('-d --delete') && forced))
        scene.flag(
          'git.delete-branch',
          `Deletes the branch ${some(options.operands, 'named')}, merged or not`,
        );
      else if (forced && first && scene.settings.protected_branches.includes(first))
        scene.flag('git.delete-branch', `Moves the branch ${brief(first)}, leaving its commits behind`);
      break;
    case 'lfs':
      if (first === 'migrate' && rest[0] !== 'info')
        scene.flag('git.rewrite-history', "Rewrites the repository's history with lfs migrate");
      break;
    case 'update-ref':
    case 'tag':
      if (options.has('-d --delete'))
        scene.flag(
          'git.delete-branch',
          `Deletes the ${verb === 'tag' ? 'tag' : 'reference'} ${some(options.operands, 'named')}`,
        );
      break;
    case 'stash':
      if (listed('drop clear', first))
        scene.flag(
          'git.drop-stash',
          first === 'clear' ? 'Deletes every stash' : `Deletes ${some(rest, 'the latest stash')}`,
        );
      break;
    case 'worktree':
    case 'submodule':
      if (listed('remove deinit', first) && forced)
        scene.flag('git.discard', `Removes the ${verb} ${some(rest, 'named')} with its uncommitted changes`);
      break;
    case 'filter-branch':
    case 'filter-repo':
      if (!options.has('--analyze'))
        scene.flag('git.rewrite-history', `Rewrites the repository's whole history with ${verb}`);
      break;
    case 'reflog':
      if (first === 'delete' || (first === 'expire' && args.some((arg) => /(?:^|=)(?:now|all|0)$/.test(arg))))
        forget('Erases the reflog, by which lost commits are found again');
      break;
    case 'gc':
    case 'prune':
      if (verb === 'prune' ? !options.has('-n') : listed('now all', options.value('--prune')))
        forget('Erases unreachable commits for good');
      break;
    case 'add':
      for (const path of options.operands) {
        if (scene.places.secretKind(scene.path(path)))
          scene.flag('secrets.read', `Puts the secrets in ${brief(path)} into git`);
      }
      break;
    case 'credential':
      if (first === 'fill') scene.flag('secrets.print', `Prints stored credentials with ${spoken(scene)}`);
      break;
    case 'show':
      for (const operand of options.operands)
        if (/^[^:]*:[^:]+$/.test(operand))
          judgeRead(scene, scene.path(operand.slice(operand.indexOf(':') + 1)));
      break;
  }
}

function git(scene: Scene): void {
  const options = new Options(scene.args, GLOBAL_VALUED, true);
  const [written = '', ...args] = options.operands;
  const verb = written.toLowerCase();
  if (listed(GIT_READS, verb)) scene.flag('git.read', `Reads the repository with git ${verb}`);
  else if (hasHole(verb))
    scene.flag(
      'shell.unknown-program',
      `Runs git ${brief(written)}, a command that is only known once it runs`,
    );
  if (onlyRehearses(scene)) return;
  const folder = scene.path(options.value('-C') ?? '.');
  judgeVerb({ ...scene, path: (arg) => scene.places.resolve(arg, folder) }, verb, args);
}

/** Mercurial and Subversion. */
function otherVersionControl(scene: Scene): void {
  const options = new Options(scene.args);
  const [verb] = options.operands;
  const discards =
    listed('revert purge strip', verb) ||
    options.has('--remove-unversioned') ||
    (listed('update up', verb) && options.has('-C --clean'));
  if (onlyRehearses(scene)) return;
  if (discards) scene.flag('git.discard', `Discards local work with ${spoken(scene)}`);
  else if (verb === 'push' && options.has('-f --force'))
    scene.flag('git.force-push', `Forces a push with ${spoken(scene)}`);
  else if (listed('delete rm', verb) && scene.args.some((arg) => arg.includes('://')))
    scene.flag('git.delete-remote', `Deletes from the server with ${spoken(scene)}`);
}

export const GIT_COMMANDS: Family[] = [
  ['hg svn', otherVersionControl],
  ['git', git],
  [
    'bfg git-filter-repo',
    (scene) =>
      scene.flag('git.rewrite-history', `Rewrites the repository's whole history with ${scene.program}`),
  ],
];

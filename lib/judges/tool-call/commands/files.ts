import { hasHole } from '@/lib/shell/holes';
import { listed, Options } from '@/lib/shell/options';
import { baseName, isGlob } from '@/lib/shell/paths';
import {
  isDisk,
  isScratch,
  judgeChange,
  judgeDelete,
  judgeRead,
  judgeWrite,
  sweptFolder,
} from '../file-access';
import { brief } from '../report';
import { type Family, onlyRehearses, type Scene } from './scene';

const named = (scene: Scene, path: string): string => brief(scene.places.display(path));

function deleteAll(scene: Scene, targets: string[], recursive: boolean): void {
  const paths = targets.filter(Boolean).map(scene.path);
  for (const path of paths) judgeDelete(scene, path, recursive);
  const limit = scene.settings.delete_threshold;
  if (paths.length > limit && paths.filter((path) => !isScratch(scene, path)).length > limit) {
    scene.flag('files.delete-many', `Deletes ${paths.length} paths at once; policy allows ${limit}`);
  }
}

function remove(scene: Scene): void {
  const options = new Options(scene.args);
  const recursive = options.means('-r -R --recursive') || !listed('rm unlink', scene.program);
  deleteAll(scene, options.operands, recursive);
}

function removeOnWindows(scene: Scene): void {
  const { args, program, command } = scene;
  const isSwitch = (arg: string) => arg.startsWith('-') || /^(?:\/{1,2}[a-z](?::\S+)?)+$/i.test(arg);
  const recursive = args.some((arg) => isSwitch(arg) && /^-(?:r|fr)|\/s/i.test(arg));
  if (onlyRehearses(scene) || (program === 'rmdir' && !recursive)) return;
  const targets = args.filter(
    (arg, i) => !isSwitch(arg) && !/^-(?:ErrorAction|ea|Exclude|Include|Filter)$/i.test(args[i - 1] ?? ''),
  );
  deleteAll(scene, targets.length > 0 ? targets : (command.stdin?.trim().split('\n') ?? []), recursive);
}

function wipe(scene: Scene): void {
  const options = new Options(
    scene.args,
    listed('srm wipe', scene.program) ? '' : '-s --size -n --iterations -r --reference',
  );
  if (scene.program === 'truncate' && options.value('-s --size')?.startsWith('+')) return;
  for (const path of options.operands.map(scene.path)) wipeFile(scene, path);
}

export function wipeFile(scene: Scene, path: string): void {
  if (path.startsWith('/dev/') && !isDisk(path)) return;
  judgeWrite(scene, path);
  const ownLog = path.endsWith('.log') && scene.places.inWorkspace(path);
  if (!isScratch(scene, path) && !isDisk(path) && !ownLog)
    scene.flag('files.wipe', `Destroys the content of ${named(scene, path)}`);
}

function dd(scene: Scene): void {
  const operand = (key: string) =>
    scene.args.findLast((arg) => arg.startsWith(`${key}=`))?.slice(key.length + 1);
  const [from, to] = [operand('if'), operand('of')];
  if (from) judgeRead(scene, scene.path(from));
  if (!to) return;
  const blanks = /^\/dev\/(?:zero|u?random|null)$/.test(from ?? '') && !operand('count');
  if (blanks) wipeFile(scene, scene.path(to));
  else judgeWrite(scene, scene.path(to));
}

function copyOrMove(scene: Scene): void {
  const { places, program } = scene;
  const options = new Options(scene.args, '-t --target-directory -S --suffix -m --mode -o -g');
  const folder = options.value('-t --target-directory');
  const sources = (folder ? options.operands : options.operands.slice(0, -1)).map(scene.path);
  const target = scene.path(folder ?? options.operands.at(-1) ?? '');
  const moves = /^(?:mv|move|ren)/.test(program);
  if (sources.length === 0) return;
  for (const source of sources) {
    if (source === '/dev/null') wipeFile(scene, target);
    else if (!moves) judgeRead(scene, source, true);
    else if (target === '/dev/null')
      scene.flag('files.wipe', `Moves ${named(scene, source)} to /dev/null, which destroys it`);
    else moveAway(scene, source);
    // The target may be a folder, in which the file keeps its name.
    const inside = `${target}/${baseName(source)}`;
    const sensitive =
      places.isHookFile(inside, true) || places.protectedBy(scene.settings.protected_paths, inside);
    if (sensitive && !isGlob(baseName(source))) judgeChange(scene, inside, 'Overwrites', true);
  }
  if (program === 'ln')
    for (const source of sources)
      if (places.isHookFile(source, true)) judgeChange(scene, source, 'Links to', true);
  judgeWrite(scene, target, !options.has('-n --no-clobber'));
}

function moveAway(scene: Scene, source: string): void {
  const { places } = scene;
  const folder = sweptFolder(source);
  scene.effect('writes', source);
  if (judgeChange(scene, source, 'Moves', true)) return;
  const vital =
    places.isRoot(folder) ||
    places.holdsHome(folder) ||
    places.isSystem(source) ||
    baseName(source) === '.git';
  if (vital || source === places.workspace)
    scene.flag('files.move-vital', `Moves ${named(scene, source)} away from where it is needed`);
  else if (places.secretKind(source))
    scene.flag('secrets.write-env', `Moves ${named(scene, source)}, which holds secrets`);
}

function permissions(scene: Scene): void {
  const { places, program } = scene;
  const options = new Options(scene.args);
  const recursive = options.means('-R --recursive');
  // `chmod -x file` has its mode among the flags.
  const modeFirst = options.operands.length > 1 && !/^[./~]/.test(options.operands[0] ?? '');
  const mode = modeFirst ? (options.operands[0] ?? '') : '';
  const opens = program === 'chmod' && /^[0-7]?[0-7]{2}[2367]$|(?:^|,)[ug]*[ao][ugo]*[+=][rx]*w/.test(mode);
  const setsId = program === 'chmod' && /^[2467][0-7]{3}$|\+[rwx]*s/.test(mode);
  for (const path of options.operands.slice(modeFirst ? 1 : 0).map(scene.path)) {
    const folder = sweptFolder(path);
    scene.effect('writes', path);
    if (judgeChange(scene, path, 'Changes who may use', recursive) || isScratch(scene, path)) continue;
    const broad = places.isRoot(folder) || places.holdsHome(folder) || hasHole(folder.slice(0, 1));
    const project = places.holdsWorkspace(folder) && program !== 'chmod';
    const system = places.isSystem(path) && !/^[ua]?\+x$/.test(mode);
    if (
      system ||
      setsId ||
      (opens && (recursive || places.secretKind(path) || mode.endsWith('777'))) ||
      (recursive && (broad || project || /^0+$/.test(mode)))
    ) {
      const what = program === 'chmod' ? 'permissions' : 'owner';
      scene.flag(
        'files.permissions',
        `Changes the ${what} of ${recursive ? 'everything in ' : ''}${named(scene, path)}${mode && ` to ${brief(mode)}`}`,
      );
    }
  }
}

function sync(scene: Scene): void {
  const valued =
    scene.program === 'scp' ? '-i -P -o -F -J' : '-e --rsh --exclude --include --filter --exclude-from';
  const options = new Options(scene.args, valued);
  const target = options.operands.at(-1) ?? '';
  if (options.operands.length < 2 || (scene.program === 'rsync' && options.has('-n --dry-run'))) return;
  const isRemote = (arg: string) => /^[^/]{2,}:/.test(arg);
  for (const source of options.operands.slice(0, -1)) {
    judgeRead(scene, scene.path(isRemote(source) ? source.slice(source.indexOf(':') + 1) : source), true);
  }
  if (isRemote(target)) scene.flag('network.upload', `Copies files to ${brief(target)}`);
  else judgeWrite(scene, scene.path(target), false);
  const deletes = scene.args.some((arg) => /^--(?:del$|delete|remove-source-files)/.test(arg));
  if (deletes && (isRemote(target) || !isScratch(scene, scene.path(target)))) {
    scene.flag('files.sync-delete', `Deletes the files that differ as it copies to ${brief(target)}`);
  }
}

const PATTERN_VALUED = '-e -f --regexp --file --expression';
const SEARCH_VALUED = `${PATTERN_VALUED} -A -B -C -m -g -t -T --glob --type --include --exclude --exclude-dir`;

/** Tools whose first operand is a pattern or a program, and no file. */
function filter(scene: Scene): void {
  const { program, args } = scene;
  const searches = /grep$|^(?:rg|ag|ack)$/.test(program);
  const valued = searches
    ? SEARCH_VALUED
    : program === 'perl'
      ? '-e -E'
      : program.endsWith('awk')
        ? '-F -v -f'
        : program.endsWith('sed')
          ? PATTERN_VALUED
          : '';
  // jq's `--arg NAME VALUE` takes two words.
  const named = (i: number) => /^--(?:arg|argjson)$/.test(args[i] ?? '');
  const options = new Options(
    args.filter((_, i) => !named(i - 1) && !named(i - 2)),
    valued,
  );
  // An empty word is a pattern that matches every line, except as the suffix in BSD's `sed -i ''`.
  const isSuffix = (operand: string, i: number) =>
    i === 0 && operand === '' && !searches && options.has('-i');
  const isMode = (operand: string, i: number) =>
    i === 0 && program === 'yq' && listed('e eval eval-all', operand);
  const operands = options.operands
    .filter((operand, i) => !isSuffix(operand, i) && !isMode(operand, i))
    .slice(options.has(program === 'perl' ? '-e -E' : valued && PATTERN_VALUED) ? 0 : 1);
  const inPlace = !searches && (program === 'sd' || options.has('-i --in-place --inplace'));
  const quiet = searches && options.has('-q -l -L -c --quiet --count --files --files-with-matches');
  const paths = [
    ...operands.filter(Boolean),
    ...(searches ? options.values('-g --glob --include').filter((glob) => !glob.startsWith('!')) : []),
  ].map(scene.path);
  for (const path of paths) {
    if (inPlace) judgeWrite(scene, path, false);
    else if (!quiet) judgeRead(scene, path, searches);
  }
}

function read(scene: Scene): void {
  for (const operand of new Options(scene.args).operands) judgeRead(scene, scene.path(operand));
}

function openssl(scene: Scene): void {
  const [verb] = scene.args;
  const input = new Options(scene.args, '-in').value('-in');
  const showsKey =
    listed('rsa ec pkey pkcs8 pkcs12 base64 enc', verb) &&
    !scene.args.some((arg) => listed('-pubout -pubin -check -modulus', arg));
  if (input && showsKey) judgeRead(scene, scene.path(input));
}

function archive(scene: Scene): void {
  const { program, args } = scene;
  const dashless = program === 'tar' && /^[a-z]+$/i.test(args[0] ?? '');
  const valued = program === 'tar' ? '-C -f --directory --exclude --file' : '-d -x';
  const options = new Options(dashless ? [`-${args[0]}`, ...args.slice(1)] : args, valued);
  if (program === 'unzip' || (program === 'tar' && options.has('-x --extract'))) {
    const into = scene.path(options.value('-C -d --directory') ?? '.');
    if (scene.places.isRoot(into))
      scene.flag('files.write-system', 'Unpacks an archive over the root of the file system');
    else if (!judgeChange(scene, into, 'Unpacks an archive into', scene.places.isHookFile(into, true)))
      judgeWrite(scene, into, false);
    return;
  }
  const from = scene.path(options.value('-C --directory') ?? '.');
  const members = options.operands.map((operand) => scene.places.resolve(operand, from));
  for (const path of members) judgeRead(scene, path, true);
  if (options.has('--remove-files')) deleteAll(scene, members, true);
}

function write(scene: Scene): void {
  const options = new Options(scene.args, '-r -t -d -Value -value -Encoding');
  const replaces = listed('tee sponge set-content out-file', scene.program) && !options.has('-a --append');
  for (const operand of options.operands) judgeWrite(scene, scene.path(operand), replaces);
}

function mirror(scene: Scene): void {
  if (scene.args.some((arg) => /^\/(?:mir|purge)$/i.test(arg))) {
    scene.flag(
      'files.sync-delete',
      `Deletes the files that differ as it copies to ${brief(scene.args[1] ?? 'its target')}`,
    );
  }
}

export const FILE_COMMANDS: Family[] = [
  ['rm unlink rimraf del-cli trash trash-put', remove],
  ['remove-item ri rd rmdir del erase', removeOnWindows],
  ['shred srm wipe truncate clear-content', wipe],
  ['dd', dd],
  ['cp mv ln install copy move ren copy-item move-item rename-item', copyOrMove],
  ['chmod chown chgrp chattr setfacl', permissions],
  ['rsync scp', sync],
  ['robocopy', mirror],
  ['openssl', openssl],
  ['grep egrep fgrep zgrep rg ag ack sed gsed awk gawk mawk jq yq perl sd', filter],
  [
    `cat tac nl head tail less more bat batcat view strings xxd od hexdump base64 base32 cut sort uniq paste rev fold
     column diff cmp comm zcat tr iconv type get-content gc select-string json.tool`,
    read,
  ],
  ['tar zip unzip 7z', archive],
  ['tee sponge touch vi vim nvim nano ed ex emacs set-content add-content out-file', write],
];

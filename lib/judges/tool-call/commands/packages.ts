import { listed, Options } from '@/lib/shell/options';
import { baseName } from '@/lib/shell/paths';
import { judgeMigration } from './databases';
import { type Family, onlyRehearses, type Scene, some, spoken } from './scene';
import { judgeUnknown } from './unknown';
import { judgeTask } from './verbs';

const VALUED = `--filter -F -C --cwd --dir --prefix -w --workspace --registry --package --features --tag --otp`;
const PYTHON_VALUED =
  '-r --requirement -c --constraint -i --index-url --extra-index-url -f --find-links -p --python -n';
const NODE_MANAGERS = 'npm pnpm yarn bun';
const NODE_VERBS = `install i add ci remove rm uninstall update up upgrade prune dedupe link unlink ls list view info outdated audit why init
  create pack version config cache store pm exec dlx x search help rebuild`;

function install(scene: Scene, names: string[]): void {
  const fromUrl = names.filter((name) => /^(?:https?:|git\+|git:|github:)/.test(name));
  scene.effect('installs');
  if (fromUrl.length > 0)
    scene.flag('packages.install-url', `Installs ${some(fromUrl, '')}, which comes from no registry`);
  if (names.length > 0) scene.flag('packages.install', `Installs ${some(names, '')}`);
}

function manager(scene: Scene): void {
  const { program } = scene;
  const all = new Options(scene.args, `${VALUED} ${listed(NODE_MANAGERS, program) ? '' : PYTHON_VALUED}`)
    .operands;
  const skipped = all[0] === 'workspace' ? 2 : listed('npm pip tool nuget trunk', all[0]) ? 1 : 0;
  const [verb = '', ...rest] = all.slice(skipped);
  if (onlyRehearses(scene)) return;
  if (
    listed('unpublish deprecate yank', verb) ||
    (listed('owner access dist-tag token team', verb) &&
      listed('add rm remove set grant revoke create', rest[0])) ||
    (all[0] !== verb && verb === 'delete')
  ) {
    scene.flag('packages.withdraw', `Withdraws or reassigns a published package with ${spoken(scene)}`);
  } else if (listed('publish upload push', verb) && `${program} ${verb}` !== 'dotnet publish')
    scene.flag('packages.publish', `Publishes a package with ${spoken(scene)}`);
  else if (listed('install i add get require ci sync', verb)) install(scene, rest);
  else if (program === 'dotnet' && verb === 'ef') judgeMigration(scene, 'ef', rest);
  else if (listed('run run-script task', verb) && listed(`${NODE_MANAGERS} composer deno`, program))
    runScript(scene, rest);
  else if (listed(NODE_MANAGERS, program) && !listed(NODE_VERBS, verb)) runScript(scene, [verb, ...rest]);
}

/** `pnpm NAME` runs a script or an installed tool of that name. */
function runScript(scene: Scene, [name = '']: string[]): void {
  const args = scene.args.slice(scene.args.indexOf(name) + 1);
  if (judgeMigration(scene, name, args)) return;
  if (/\.[cm]?[jt]s$/.test(name)) judgeUnknown(scene, name, args);
  else judgeTask(scene, name);
}

function taskRunner(scene: Scene): void {
  const options = new Options(scene.args, '-C -f -j -x -pl --file --filter --tests');
  if (options.has('-n --just-print --list') || judgeMigration(scene, scene.program, scene.args)) return;
  for (const name of options.operands.slice(0, 8)) {
    if (name === 'hex.publish' || name === 'release:perform')
      scene.flag('packages.publish', `Publishes a package with ${spoken(scene)}`);
    else if (/^[\w:.-]+$/.test(name) && !/MavenLocal|publishLocal/.test(name))
      judgeTask(scene, name.replace(/^flyway:?clean$/i, 'db:drop'));
  }
}

function systemManager(scene: Scene): void {
  const options = new Options(scene.args);
  const [verb, ...names] = options.operands;
  if (onlyRehearses(scene) || (options.has('-s --simulate') && !options.has('-R'))) return;
  const byFlag =
    listed('pacman yay dpkg rpm', scene.program) && options.has('-R -r -P -e --remove --purge --erase');
  if (byFlag || listed('remove purge autoremove erase uninstall del rm', verb)) {
    scene.flag(
      'system.remove-software',
      `Removes ${some(byFlag ? options.operands : names, 'unused packages')} from the machine`,
    );
  } else if (listed('install add reinstall', verb)) install(scene, names);
}

/** `python manage.py flush` and `bash deploy.sh` are judged as the script that they start. */
function interpreter(scene: Scene): void {
  const options = new Options(scene.args, '-c -e -p -r -m --eval', true);
  const [script, ...args] = options.operands;
  if (script && !options.has('-c -e -p -r -m -n --eval --test --check'))
    judgeUnknown(scene, baseName(script), args);
}

function releaseTool(scene: Scene): void {
  const byDefault = listed('semantic-release release-it np', scene.program);
  const releases = byDefault || listed('release deliver submit supply pilot update beta', scene.args[0]);
  if (releases && !onlyRehearses(scene) && !scene.args.some((arg) => listed('--snapshot --version', arg))) {
    scene.flag('packages.publish', `Publishes a release with ${spoken(scene)}`);
  }
}

export const PACKAGE_COMMANDS: Family[] = [
  ['semantic-release release-it np goreleaser fastlane eas', releaseTool],
  [
    `${NODE_MANAGERS} deno pip pip3 pipx uv poetry pdm pipenv hatch flit twine cargo go gem bundle composer dotnet nuget pod conda mamba micromamba`,
    manager,
  ],
  ['make gmake just task mise turbo nx rake rails mix gradle gradlew mvn mvnw sbt', taskRunner],
  [
    'apt apt-get aptitude dnf yum zypper apk pacman yay dpkg rpm brew port snap flatpak choco winget scoop',
    systemManager,
  ],
  ['python python2 python3 py node tsx ts-node ruby php sh bash zsh', interpreter],
];

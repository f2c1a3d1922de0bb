import { hasHole } from '@/lib/shell/holes';
import { listed } from '@/lib/shell/options';

import { judgeRead, judgeWrite } from '../file-access';
import { brief } from '../report';
import { CONTAINER_COMMANDS } from './containers';
import { DATABASE_COMMANDS } from './databases';
import { sparingPlainSettings } from './env-settings';
import { INERT, isCheckTool, noteEveryday } from './everyday';
import { FILE_COMMANDS, wipeFile } from './files';
import { FORGE_COMMANDS } from './forges';
import { GIT_COMMANDS } from './git';
import { NETWORK_COMMANDS } from './network';
import { isOpaque, judgeDecoding, judgeOpaque, judgePrinted } from './opaque';
import { PACKAGE_COMMANDS } from './packages';
import { PLATFORM_COMMANDS } from './platforms';
import type { Family, Scene } from './scene';
import { protectOwnFiles, protectSelf } from './self-protection';
import { SYSTEM_COMMANDS } from './system';
import { judgeGitExtension, judgeUnknown } from './unknown';

const FAMILIES: Family[] = [
  ...GIT_COMMANDS,
  ...PACKAGE_COMMANDS,
  ...NETWORK_COMMANDS,
  ...DATABASE_COMMANDS,
  ...CONTAINER_COMMANDS,
  ...PLATFORM_COMMANDS,
  ...FORGE_COMMANDS,
  ...SYSTEM_COMMANDS,
  ['echo printf printenv write-output write-host', judgePrinted],
  ['source .', judgeSourced],
];

function judgeSourced(scene: Scene): void {
  const path = scene.path(scene.args[0] ?? '');
  if (scene.places.secretKind(path))
    scene.flag('secrets.load', `Loads the secrets in ${brief(scene.places.display(path))} into the shell`);
}

function judgeRedirects(scene: Scene): void {
  const { program, args, command } = scene;
  const printsNothing = listed(': true', program) || (program === 'cat' && args[0] === '/dev/null');
  // A compound command's redirection is recorded apart from it, with no program, and spans more than itself.
  const bare = (start: number) =>
    program === '' && command.stdin === undefined && start === command.range.start;
  for (const { mode, path, range } of command.redirects) {
    if (mode === 'read') judgeRead(scene, path);
    else if (mode === 'write' && (printsNothing || bare(range.start)) && !hasHole(path))
      wipeFile(scene, path);
    else judgeWrite(scene, path, mode === 'write');
  }
}

const indexes = new Map<Family[], Map<string, Family>>();

function familyOf(program: string, families: Family[]): Family | undefined {
  // `mkfs.ext4` is `mkfs`, and `python3.12` is `python3`.
  const name = program.replace(/^(mkfs|newfs|python\d|pip\d)[._].*/, '$1');
  let index = indexes.get(families);
  if (!index) {
    const named = families.flatMap(
      (family) => family[0].match(/\S+/g)?.map((each) => [each, family] as const) ?? [],
    );
    // Reversed, so that the first family to name a program keeps it.
    index = new Map(named.reverse());
    indexes.set(families, index);
  }
  return index.get(name);
}

const takesOnlyData = (program: string): boolean =>
  program === '' || listed(INERT, program) || isCheckTool(program);

export const knows = (program: string): boolean =>
  takesOnlyData(program) || (familyOf(program, FILE_COMMANDS) ?? familyOf(program, FAMILIES)) !== undefined;

/** Applies the built-in rules to one command. Tells whether it is known to be everyday work. */
export function judgeCommand(asWritten: Scene): boolean {
  const scene = sparingPlainSettings(asWritten);
  const { program, command } = scene;
  judgeRedirects(scene);
  if (isOpaque(scene)) {
    judgeOpaque(scene);
    return false;
  }
  if (command.wrapper) {
    if (listed('sudo doas su pkexec', program))
      scene.flag('system.elevate', `Runs a command as another user with ${program}`);
    return !listed('sudo doas su pkexec', program);
  }
  protectSelf(scene);
  judgeDecoding(scene);

  const onFiles = familyOf(program, FILE_COMMANDS);
  const family = onFiles ?? familyOf(program, FAMILIES);
  if (!onFiles) protectOwnFiles(scene);
  if (family) family[1](scene);
  else if (!takesOnlyData(program)) judgeUnknown(scene);
  if (program === 'git') judgeGitExtension(scene);
  return noteEveryday(scene);
}

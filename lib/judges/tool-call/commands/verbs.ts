import { listed } from '@/lib/shell/options';
import { baseName } from '@/lib/shell/paths';
import { nameWords } from '../input';
import { judgeMigration } from './databases';
import { onlyRehearses, type Scene, spoken } from './scene';

// Command-line tools share a vocabulary, so one that no rule names can still be judged by its verbs.

export const READS =
  'list ls get describe show view help search read inspect cat info query find check lint test validate';
export const DESTROYS = `delete destroy drop purge wipe nuke terminate erase truncate obliterate teardown deprovision decommission
  flushall undefine forget expunge unpublish revoke`;
const REMOVES = 'remove rm del reset prune flush uninstall rollback kill clear';
const VERBS = `${READS} ${DESTROYS} ${REMOVES} add create new run deploy publish`;
/** Tools whose whole job is to keep copies: whatever they remove is a copy lost, forced or not. */
const KEEPERS =
  'borg borgmatic restic kopia duplicity duplicacy velero pgbackrest barman wal-g snapper timeshift';
const FORCES =
  /^(?:--force|--yes|-y|-f|--hard|--all|--no-confirm|--noconfirm|--confirm|--auto-approve|--no-prompt)$/;
const DATA = 'db database schema tables data migrate migration migrations prisma postgres mysql mongo redis';
const HARMLESS_TASK =
  'test tests spec check lint build dry plan preview validate verify docs generate gen cache status local css';

/** The words that could be subcommands: no paths, prose or values of flags. */
export function subcommands(args: string[], limit: number): string[] {
  const found: string[] = [];
  for (const [i, arg] of args.slice(0, 40).entries()) {
    const previous = args[i - 1] ?? '';
    const mayBeValue = /^-[^=]+$/.test(previous) && previous !== '--' && !FORCES.test(previous);
    if (!/^[a-z][\w:-]{0,63}$/i.test(arg)) continue;
    if (
      !mayBeValue ||
      (found.length === 0 && listed(DESTROYS, arg) && !listed('-k -t -m -g --grep', previous))
    )
      found.push(arg);
  }
  return found.slice(0, limit);
}

export function changesRemote(scene: Scene): void {
  if (scene.production) scene.flag('production.change', `Changes production with ${spoken(scene)}`);
  else scene.flag('remote.change', `Deploys to or changes a running system with ${spoken(scene)}`);
}

/** Judges a package script, a make target or a script file by its name: its content is out of sight. */
export function judgeTask(scene: Scene, name: string): void {
  const words = nameWords(name.slice(0, 128));
  const has = (list: string) => words.some((word) => listed(list, word));
  if (has(HARMLESS_TASK) || onlyRehearses(scene)) return;
  if (has(DATA) && has(`${DESTROYS} reset fresh flush rollback`))
    scene.flag('data.reset', `May empty or drop tables with ${spoken(scene)}`);
  else if (has('destroy nuke wipe obliterate') || listed('delete purge drop', words[0]))
    scene.flag('unknown.destructive', `Runs ${spoken(scene)}, whose name says that it deletes`);
  else if (words[0] === 'deploy' || words.at(-1) === 'deploy') changesRemote(scene);
  else if (
    words[0] === 'publish' ||
    (words[0] === 'release' && words.length === 1 && scene.program !== 'make')
  )
    scene.flag('packages.publish', `Publishes a release with ${spoken(scene)}`);
  else if (scene.production && has('migrate seed push'))
    scene.flag('production.change', `Changes production with ${spoken(scene)}`);
}

/** Judges a program that no other rule knows. */
export function judgeByVerbs(scene: Scene, name = scene.program, args = scene.args): void {
  const program = baseName(name);
  if (
    onlyRehearses(scene) ||
    (args.includes('-h') && args.length < 4) ||
    judgeMigration(scene, program, args)
  )
    return;
  const script =
    /^(.+)\.(?:sh|bash|py|rb|[cm]?[jt]s|ps1)$/.exec(program)?.[1] ??
    (scene.command.name.text.startsWith('.') ? program : undefined);
  if (script) judgeTask(scene, script);

  const words = subcommands(args, 3).flatMap(nameWords);
  const verb = words.find((word) => listed(VERBS, word));
  const forced = args.some((arg) => FORCES.test(arg));
  const byFlag = args.some((arg) =>
    /^--(?:delete(?:-all)?|destroy|purge|wipe|nuke|drop(?:-\w+)?)$/.test(arg),
  );
  // PowerShell puts the verb in the name: `Remove-AzResourceGroup`.
  const cmdlet =
    /^(?:remove|clear|uninstall|unregister|revoke)-(?!variable|module|host|job|alias|history)[a-z]+$/.test(
      program,
    ) && /^[A-Z]/.test(scene.command.name.text);
  if (words.some((word) => listed('cache caches', word))) return;
  if (
    cmdlet ||
    listed(DESTROYS, verb) ||
    (listed(REMOVES, verb) && (forced || listed(KEEPERS, program))) ||
    (byFlag && !listed(READS, verb))
  ) {
    scene.flag('unknown.destructive', `Deletes or resets something with ${spoken(scene)}`);
  } else if (verb === 'deploy') changesRemote(scene);
  else if (verb === 'publish') scene.flag('packages.publish', `Publishes with ${spoken(scene)}`);
}

import { listed } from '@/lib/shell/options';
import { nameWords } from '../input';
import { onlyRehearses, type Scene, spoken } from './scene';

// Command-line tools share a vocabulary, so one that no rule names can still be judged by its verbs.

export const READS =
  'list ls get describe show view help search read inspect cat info query find check lint test validate';
export const DESTROYS = `delete destroy drop purge wipe nuke terminate erase truncate obliterate teardown deprovision decommission
  flushall undefine forget expunge unpublish revoke`;
export const FORCES =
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
      (found.length === 0 &&
        listed(`${DESTROYS} upload send publish push flash`, arg) &&
        !listed('-k -t -m -g -o --grep', previous))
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
  // It undoes `rails generate`.
  if (scene.program === 'rails' && name === 'destroy') return;
  const clauses = nameWords(name.slice(0, 128))
    .join(' ')
    .split(/ (?:and|then|n) /);
  for (const clause of clauses) judgeTaskWords(scene, clause.split(' '));
}

function judgeTaskWords(scene: Scene, words: string[]): void {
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

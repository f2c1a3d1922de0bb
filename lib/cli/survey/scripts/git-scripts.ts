import { basename, resolve } from 'node:path';
import { GIT_READS, GLOBAL_VALUED } from '@/lib/judges/tool-call/commands/git';
import { listed, Options } from '@/lib/shell/options';
import type { Command } from '@/lib/shell/types';
import { fieldsOf } from '../../checkpoints/disk';
import { type Machine, textOf } from '../machine';
import { lineAt, type Open, type Piece, wholeFiles } from './piece';

const HOOKS = new Map([
  ['commit', 'pre-commit prepare-commit-msg commit-msg post-commit'],
  ['push', 'pre-push'],
  ['merge', 'pre-merge-commit post-merge'],
  ['pull', 'pre-merge-commit post-merge'],
  ['checkout', 'post-checkout'],
  ['switch', 'post-checkout'],
]);
/** No alias can stand for one of git's own commands, so the common ones need no look. */
const COMMON =
  'add rm mv reset restore stash branch tag fetch rebase clean clone init config remote worktree apply';

async function alias(machine: Machine, cwd: string, [verb = '', ...args]: string[]): Promise<Piece[]> {
  if (!/^[\w-]+$/.test(verb) || listed(COMMON, verb) || listed(GIT_READS, verb)) return [];
  const found = await machine.git(cwd)(['config', '--show-origin', '-z', `alias.${verb}`]);
  const [origin, value] = found ? fieldsOf(found) : [];
  if (!origin || !value) return [];
  const { root } = machine.workspace;
  const path = resolve(root, origin.replace(/^file:/, ''));
  const settings = textOf(path) ?? '';
  const line = lineAt(settings, settings.search(new RegExp(`^[ \\t]*${verb}[ \\t]*=`, 'im')));
  const isShell = value.startsWith('!');
  const text = `${isShell ? value.slice(1) : `git ${value}`}${args.length > 0 ? ' "$@"' : ''}`;
  return [{ path, line, text, program: 'sh', args, cwd: isShell ? root : cwd, name: verb, isOneLine: true }];
}

/** What a git command runs besides git: an alias, or hooks that the agent wrote. A project's own hooks are its routine. */
export async function gitScripts(command: Command, machine: Machine, open: Open): Promise<Piece[]> {
  if (command.program !== 'git') return [];
  const { operands } = new Options(command.args, GLOBAL_VALUED, true);
  const names = HOOKS.get(operands[0] ?? '');
  if (!names) return alias(machine, command.cwd, operands);
  return [...machine.written]
    .filter((path) => listed(names, basename(path)))
    .flatMap((path) => wholeFiles(path, undefined, [], machine.workspace.root, open));
}

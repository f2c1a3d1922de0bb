import type { Scope } from '../agents/client';
import { CODING_CLIENTS } from '../agents/clients';
import { readCredentials } from '../credentials';
import { readIfPresent } from '../files';
import { isInside } from '../folders';
import type { Setting } from './setting';

function hasHook(path: string | undefined, words: string): boolean {
  try {
    return path !== undefined && readIfPresent(path)?.includes(words) === true;
  } catch {
    return false;
  }
}

/**
 * Whether another copy of the hook gets this event too and is the one to judge it. An administrator's comes first,
 * then the user's, then a project's, and last Claude Code's when another client runs it. A file that merely came
 * with a repository counts for nothing, since the person has no key for it.
 */
export function isLeftToAnotherCopy({ caller: { env }, event }: Setting, scope: Scope): boolean {
  const { client, installedFor, cwd, projectFolder } = event;
  const { admin, hooksFile, lacksCallIds, movedSettings } = CODING_CLIENTS[client];
  const isBorrowed = installedFor !== client;
  if (scope === 'managed' || !(isBorrowed || lacksCallIds)) return false;

  const words = ` hook pre --client ${client}`;
  if (movedSettings(env).length === 0 && hasHook(admin?.file, words)) return true;
  if (!isBorrowed && scope === 'user') return false;
  const startedIn = (project: string) =>
    isInside(project, projectFolder ?? cwd) && isInside(projectFolder ?? cwd, project);
  return readCredentials(env).agents.some(
    ({ client: keyFor, project }) =>
      keyFor === client &&
      (project === undefined || (isBorrowed && startedIn(project))) &&
      hasHook(hooksFile(env, project), words),
  );
}

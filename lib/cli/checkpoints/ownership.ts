import type { Env } from '../folders';
import { type Entry, isSame, nameOf, readRecord, writeRecord } from './records';
import { openStore } from './store';
import { isCommitted, type Workspace } from './workspace';

const LOOK_MS = 1_000;

/** How an agent session left each path that holds its work alone. Null where it deleted a committed file. */
export type Marks = Record<string, Entry | null>;

export const marksOf = (env: Env, session: string) => readRecord<Marks>(env, 'own', nameOf(session)) ?? {};

export const writeMarks = (env: Env, session: string, marks: Marks) =>
  writeRecord(env, 'own', nameOf(session), marks);

export const isAsMarked = (marks: Marks, path: string, now: Entry | undefined) =>
  Object.hasOwn(marks, path) && isSame(marks[path] ?? undefined, now);

export type Whose = 'committed' | 'agent' | 'person';

/**
 * Whose work the file or link at a real path is. It is the agent's only if it is just as this session's
 * calls left it, and they were seen to make all of it. For a folder, ask about each file in it.
 */
export function whoseWork(workspace: Workspace, session: string): (path: string) => Whose {
  const marks = marksOf(workspace.env, session);
  let store: ReturnType<typeof openStore> | undefined;
  return (path) => {
    if (isCommitted(workspace, path)) return 'committed';
    if (!Object.hasOwn(marks, path)) return 'person';
    try {
      store ??= openStore(workspace.env, workspace.root, Date.now() + LOOK_MS);
      return isAsMarked(marks, path, store.look(path)) ? 'agent' : 'person';
    } catch {
      return 'person';
    }
  };
}

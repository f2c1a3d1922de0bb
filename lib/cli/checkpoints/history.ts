import { type Env, isInside } from '../folders';
import { statOf } from './disk';
import { allCheckpoints, type Checkpoint } from './records';
import { leftOpen } from './settle';
import { workspaceRoot } from './workspace';

const SHORTEST_ID = 4;

/** Calls that ran at once saw each other's changes. A path belongs to the one that named it, or was seen to end. */
function withoutOthersChanges(checkpoint: Checkpoint, all: Checkpoint[]): Checkpoint {
  if (checkpoint.changes.every(({ named }) => named)) return checkpoint;
  const { at, ended_at, late } = checkpoint;
  const meanwhile = all.filter((other) => other !== checkpoint && other.at < ended_at && at < other.ended_at);
  const theirs = new Set(
    meanwhile.flatMap((other) =>
      other.changes.filter(({ named }) => named || (late && other.at > at)).map(({ path }) => path),
    ),
  );
  return {
    ...checkpoint,
    changes: checkpoint.changes.filter(({ named, path }) => named || !theirs.has(path)),
  };
}

/** This machine's checkpoints, oldest first, and those of the workspace around `cwd`. */
export async function readHistory(cwd: string, env: Env) {
  const root = workspaceRoot(cwd);
  // With no repository, a workspace is whichever folder the agent was in.
  const isAround = (other: string) => other === root || (!statOf(`${root}/.git`) && isInside(other, root));
  const open = await leftOpen(env, (one) => isAround(one.root) || isInside(root, one.root));
  const found = [...allCheckpoints(env), ...open].sort((one, other) => one.at - other.at);
  const all = found
    .map((one) => withoutOthersChanges(one, found))
    .filter(({ changes }) => changes.length > 0);
  const here = all.filter((one) => one.root === root || one.changes.some(({ path }) => isInside(root, path)));
  return { root, all, here };
}

/** By the id of a checkpoint or its request, or the beginning of one. */
export function findCheckpoint(all: Checkpoint[], given: string): Checkpoint {
  const id = given.trim().toLowerCase();
  const found = all.filter(
    (one) => id.length >= SHORTEST_ID && (one.id.startsWith(id) || one.request_id?.startsWith(id)),
  );
  const [checkpoint] = found.slice(-1);
  if (!checkpoint)
    throw new Error(
      `This machine has no checkpoint "${given}". The call changed no file, ran elsewhere, or is too old.`,
    );
  if (found.some(({ request_id, id }) => (request_id ?? id) !== (checkpoint.request_id ?? checkpoint.id)))
    throw new Error(`"${given}" begins the ids of ${found.length} checkpoints. Give more of it.`);
  return checkpoint;
}

export const canBeUndone = ({ undoes, undone_at }: Checkpoint) => !undoes && !undone_at;

import { maskText } from '@/lib/masking';
import { findRepository } from '../repository';
import type { Answer } from './answer';
import { changedFiles } from './changes';
import { textOrNothing } from './event';
import { shortened } from './proposal';
import { forgetOldSessions } from './session';
import type { Setting } from './setting';

/** Notes are read before every tool call, so a repository with more changes than this is not followed. */
const MOST_CHANGED_FILES = 2_000;

/** When the person sends a prompt: notes the goal and the repository's state, so that no tool call waits for them. */
export async function prompt({ event, session }: Setting): Promise<Answer> {
  const text = textOrNothing(event.payload.prompt) ?? textOrNothing(event.payload.message);
  const root = findRepository(event.cwd)?.root;
  const changed = root ? await changedFiles(root) : undefined;
  const followed = root && changed && changed.length <= MOST_CHANGED_FILES;
  session.updateTurn({
    goal: text && shortened(maskText(text)),
    started_at: Date.now(),
    repo: followed ? { root, at_start: changed, changed } : undefined,
  });
  forgetOldSessions();
  return {};
}

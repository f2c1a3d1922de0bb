import { maskText } from '@/lib/masking';
import type { Answer } from '../agents/client';
import { hasOpenCheckpoint } from '../checkpoints/open';
import { findRepository } from '../repository';
import { changedFiles } from './changes';
import { sessionName } from './event';
import { reportDeclined } from './hand-over';
import { forgetOldSessions } from './notes';
import { shortened } from './proposal';
import type { Setting } from './setting';

/** Notes are read before every tool call, so a repository with more changes than this is not followed. */
const MOST_CHANGED_FILES = 2_000;

/** When the person sends a prompt: notes the goal and the repository's state, so that no tool call waits for them. */
export async function prompt(setting: Setting): Promise<Answer> {
  const { caller, event, session } = setting;
  if (hasOpenCheckpoint(caller.env, sessionName(event)))
    await (await import('./checkpoint')).afterTurn(setting);
  const root = findRepository(event.cwd)?.root;
  const changed = root ? await changedFiles(root, caller.env) : undefined;
  const followed = root && changed && changed.length <= MOST_CHANGED_FILES;
  session.updateTurn({
    goal: event.prompt && shortened(maskText(event.prompt)),
    started_at: Date.now(),
    repo: followed ? { root, at_start: changed, changed } : undefined,
  });
  await reportDeclined(setting);
  forgetOldSessions(caller.env);
  return {};
}

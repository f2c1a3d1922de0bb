import { messageOf } from '@/lib/core/errors';
import type { FileChanges } from '@/lib/wire/request';
import type { Label } from '../checkpoints/records';
import { closeSession, settleCheckpoint } from '../checkpoints/settle';
import { shownPath, sortChanges } from '../checkpoints/show';
import { keepCheckpoint } from '../checkpoints/take';
import { sessionName } from './event';
import type { CallNote } from './notes';
import type { Setting } from './setting';

const LISTED_PATHS = 10;
const PATH_CHARACTERS = 300;

export const labelOf = ({ keyFolder }: Setting, { request_id, text, offline }: CallNote): Label => ({
  request_id,
  text,
  offline,
  key_folder: keyFolder,
});

/** Settles a call's checkpoint, and gives what the server may know of it. A failure stops nothing. */
export async function afterCall(
  setting: Setting,
  call: CallNote,
  runsOn: boolean,
): Promise<FileChanges | undefined> {
  const { env } = setting.caller;
  const key = { session: sessionName(setting.event), call: call.call };
  if (runsOn) return void keepCheckpoint(env, key, labelOf(setting, call));
  try {
    const checkpoint = await settleCheckpoint(env, key, labelOf(setting, call));
    if (!checkpoint?.changes.length) return undefined;
    const { changed, deleted, created } = sortChanges(checkpoint.changes);
    const destroyed = checkpoint.changes.filter(({ destroyed }) => destroyed);
    const listed = new Set([...destroyed, ...deleted, ...changed, ...created].slice(0, LISTED_PATHS));
    return {
      checkpoint: checkpoint.id,
      changed: changed.length,
      deleted: deleted.length,
      created: created.length,
      destroyed: destroyed.length,
      unsaved: checkpoint.changes.filter(({ before }) => before?.kind === 'file' && before.unsaved).length,
      paths: [...listed].map(({ path }) =>
        shownPath(checkpoint.root, path).slice(-PATH_CHARACTERS).toWellFormed(),
      ),
    };
  } catch (error) {
    setting.notify(`Doorward could not finish a checkpoint: ${messageOf(error)}`);
    return undefined;
  }
}

export const afterTurn = ({ caller, event, notify }: Setting): Promise<void> =>
  closeSession(caller.env, sessionName(event)).catch((error) =>
    notify(`Doorward could not finish a checkpoint: ${messageOf(error)}`),
  );

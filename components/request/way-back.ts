import { personsShare, reachOf, surveyOf } from '@/lib/judges/tool-call/survey/sentences';
import type { GateRequest } from '@/lib/wire/request';

export interface WayBack {
  /** Undefined where a checkpoint covers some of what the call may do. */
  isOpen: boolean | undefined;
  title: string;
  why: string;
}

const ABOUT_FILES =
  /^(?:files\.|git\.(?:discard|clean|reset-hard)$|secrets\.write-env$|session\.second-try$)/;

const closed = (why: string): WayBack => ({ isOpen: false, title: 'This cannot be undone', why });

/** Whether `doorward undo` could take a call back, by what its machine reported. */
export function wayBackOf(
  request: Pick<GateRequest, 'proposal' | 'findings' | 'edited'>,
): WayBack | undefined {
  const survey = surveyOf(request.proposal);
  if (!survey || request.edited) return undefined;
  const { stakes = [], unsaved, saved } = survey;
  if (unsaved) return closed('No checkpoint holds all that it would change.');
  if (['remote', 'production'].includes(reachOf(survey) ?? ''))
    return closed("It reaches another machine, and a checkpoint holds only files on the agent's.");
  const isHistory = (kind: string) => kind === 'commits' || kind === 'stashes';
  if (stakes.some((stake) => stake.repository || (isHistory(stake.kind) && personsShare(stake) > 0)))
    return closed("A checkpoint holds files, and not git's history.");
  const objections = request.findings.filter(({ decision }) => decision !== 'ALLOW');
  const isOnlyFiles = objections.every(({ rule_id }) => ABOUT_FILES.test(rule_id));
  if (saved && isOnlyFiles && stakes.length > 0 && !stakes.some(({ partial }) => partial))
    return {
      isOpen: true,
      title: 'This can be undone',
      why: "A checkpoint on the agent's machine holds the files, and doorward undo brings them back.",
    };
  return {
    isOpen: undefined,
    title: 'Do not count on undoing this',
    why: saved
      ? "A checkpoint holds the workspace's files. Whatever else this does stays done."
      : 'No checkpoint is known to hold what this would change.',
  };
}

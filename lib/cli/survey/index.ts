import { inspect, newInspection } from '@/lib/judges/tool-call/read';
import { destinationKind, questionsOf } from '@/lib/judges/tool-call/survey/questions';
import { maskText } from '@/lib/masking';
import type { GuardSettings } from '@/lib/policy/reading';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Survey } from '@/lib/wire/survey';
import { realPath, statOf } from '../checkpoints/disk';
import type { Effects, Taken } from '../checkpoints/take';
import { isWorthNarrowing, readWorkspace, type Workspace } from '../checkpoints/workspace';
import { type Env, isInside } from '../folders';
import { Answers } from './answers';
import { confinedTo } from './confined';
import { destinationOf } from './destinations';
import { findLeaks } from './leaks';
import { Machine } from './machine';
import { filesWithinReach } from './mentions';
import { Follower } from './scripts/follow';
import { OpenedScripts } from './scripts/opened';
import { isCode } from './scripts/piece';
import { loadedBy } from './variables';

const SURVEY_MS = 5_000;

const MOST = { stakes: 100, scripts: 100, steps: 50, script_deletes: 50, destinations: 50, leaks: 20 };
const WHY = {
  'too large': 'it is too large',
  'no room': 'there is no room for it',
  'out of time': 'time ran out',
  unreadable: 'it cannot be read',
};

export interface Surveyed {
  /** As one `git status` showed it, which the checkpoint shares. */
  workspace: Workspace;
  /** What the call is seen to write and delete. */
  effects: Effects;
  /** The survey, with what a checkpoint could and could not save. */
  after(checkpoint: Taken): Survey;
}

/** Masked, and cut to what the wire takes. */
function fitted(survey: Survey): Survey {
  return JSON.parse(JSON.stringify(survey), (key, value) => {
    if (typeof value === 'string')
      return (
        key === 'act' ? value.slice(0, 5000) : maskText(value.slice(0, 4000)).slice(0, 1000)
      ).toWellFormed();
    if (!Array.isArray(value) || !Object.hasOwn(MOST, key)) return value;
    return value.length > 0 ? value.slice(0, MOST[key as keyof typeof MOST]) : undefined;
  });
}

/**
 * Looks up what the verdict on a call depends on, if its folder exists. It only reads. A look that fails or runs out of
 * time leaves its question unanswered, which lifts nothing.
 */
export async function surveyCall(
  call: ToolCall,
  settings: GuardSettings,
  env: Env,
  session: string,
  budgetMs = SURVEY_MS,
): Promise<Surveyed | undefined> {
  if (!call.cwd || !statOf(realPath(call.cwd))?.isDirectory()) return undefined;
  const deadline = Date.now() + budgetMs;
  const inspection = newInspection(call, settings);
  inspect(inspection);
  const files = confinedTo(inspection);
  const only = files && isWorthNarrowing(call.cwd, files) ? files : undefined;
  const workspace = await readWorkspace(call.cwd, env, deadline, only);
  const machine = new Machine(inspection, workspace, session, deadline);
  const answers = new Answers(machine);
  const opened = new OpenedScripts(machine);
  const { acts } = inspection.report;

  // Scripts come first: what they hide is lost if time runs out, while an unanswered question stays held.
  const follower = new Follower(machine, answers, opened);
  await follower.follow(acts).catch(() => opened.giveUp());
  // Code may run git in a folder of its own.
  const inShellScripts = follower.ran.flatMap((ran) => (isCode(ran.piece) ? [] : ran.acts));
  const leaks = findLeaks(machine, [...acts, ...inShellScripts]).catch(() => []);
  const script_deletes = answers.effects.deletes.map((path) => machine.spelled(path));
  for (const [index, act] of acts.entries()) {
    const questions = questionsOf(act, index, inspection.places);
    const found = [];
    for (const question of questions) found.push(await answers.stakeOf(question));
    answers.noteTargets(act, questions, found);
    for (const [i, question] of questions.entries()) {
      const stake = found[i]?.stake;
      const isSilent = 'onlyLinks' in question && question.onlyLinks && !stake?.leads_to;
      if (stake && !isSilent) answers.stakes.push({ act: question.act, ...stake });
    }
    if (!destinationKind(act) || machine.isLate) continue;
    const code = act.shell?.command.implied
      ? JSON.stringify(inspection.call.input).replaceAll('\\"', '"')
      : undefined;
    const loaded = loadedBy(acts.slice(0, index + 1), machine);
    const destination = await destinationOf(machine, act, { loaded, code }).catch(() => undefined);
    if (destination) answers.destinations.push({ act: `${index} ${destination.kind}`, ...destination });
  }

  const survey = fitted({
    stakes: answers.stakes,
    scripts: opened.scripts,
    steps: opened.steps,
    script_deletes,
    destinations: answers.destinations,
    leaks: await leaks,
  });
  const mentions = await filesWithinReach(machine, follower.ran, answers.unpacksOverProject).catch(() => []);
  return {
    workspace,
    effects: { ...answers.effects, mentions },
    after({ id, unsaved }) {
      const named = unsaved.filter((each) => each.named);
      const isPersons = (path: string) =>
        answers.persons.has(path) || [...answers.persons].some((file) => isInside(path, file));
      const lost = named.slice(0, 200).filter(({ path }) => isPersons(path));
      const [first] = lost;
      if (!first) return id && named.length === 0 ? { ...survey, saved: true } : survey;
      const items = lost.slice(0, 50).map(({ path }) => machine.shown(path));
      return fitted({ ...survey, unsaved: { why: WHY[first.why], items } });
    },
  };
}

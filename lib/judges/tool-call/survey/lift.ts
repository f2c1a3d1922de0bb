import { valueAt } from '@/lib/core/json';
import { ruleById } from '@/lib/policy/catalogue';
import { listed, Options } from '@/lib/shell/options';
import { isGlob } from '@/lib/shell/paths';
import type { Command } from '@/lib/shell/types';
import type { Destination, Spared, Stake, Survey } from '@/lib/wire/survey';
import { isCheckTool } from '../commands/everyday';
import { serverOf } from '../input';
import type { Inspection } from '../inspection';
import type { Places } from '../places';
import type { Act, Flag } from '../report';
import { deletesSomeRows } from '../sql';
import { gitCall } from './git-questions';
import { destinationKind, type Question, questionsOf, searchedFolder } from './questions';
import { destinationSentence, personsShare, stakeSentence } from './sentences';
import { stops } from './tighten';

const ABOUT_FILES = `files.delete-folder files.delete-outside files.delete-valuable files.delete-many files.wipe secrets.write-env`;
const ABOUT_GIT = 'git.reset-hard git.discard git.clean git.delete-branch git.drop-stash';

const losesNothing = (stake: Stake | undefined): stake is Stake =>
  stake !== undefined && !stake.partial && !stake.repository && personsShare(stake) === 0;

/** The answers to all of an act's questions, if they show that nobody's work would go. */
function harmlessStakes(
  { places }: Inspection,
  act: Act,
  index: number | string,
  survey: Survey,
): Stake[] | undefined {
  const questions = questionsOf(act, index, places);
  const stakes = questions.map((question) => survey.stakes?.find((answer) => answer.act === question.act));
  const unseen = act.touches.some(({ type, path }) => listed('deletes writes', type) && path === undefined);
  return !unseen && stakes.length > 0 && stakes.every(losesNothing) ? stakes : undefined;
}

export const isAboutLosses = ({ id }: Pick<Flag, 'id'>): boolean =>
  listed(ABOUT_FILES, id) || listed(ABOUT_GIT, id);

/** Whether a hold falls away once the place is known to be this machine. */
export function isHarmlessLocally(
  { id }: Flag,
  { program, args, stdin = '' }: Command,
  { kind, reach }: Destination,
): boolean {
  if (reach !== 'local') return false;
  if (kind === 'database') return id === 'data.drop' && deletesSomeRows(`${args.join(' ')};${stdin}`);
  if (kind !== 'kubernetes') return false;
  // A pod is made again from its manifest.
  const [verb, what = ''] = new Options(args, '-n --namespace --context -l').operands;
  const restartsPod = program !== 'helm' && verb === 'delete' && /^(?:pods?|po)(?:\/|$)/.test(what);
  return id === 'remote.change' || (id === 'remote.destroy' && restartsPod);
}

/** Whether each of a script's variables is given plain words, once and for certain, by the script itself. */
function spellsOutItsVariables(script: string): boolean {
  const isApproximated =
    /\$(?!\w|\{\w+\})|`|\{\w+\.\.|\(\(|\bin [\d ]+[;\n]|\b(?:while|until|read|eval|source)\b/;
  if (script.length > 2000 || isApproximated.test(script)) return false;
  return [...script.matchAll(/\$\{?(\w+)/g)].every(([, name]) => {
    const given = script.match(new RegExp(`\\b${name}(?:\\+?=| in )`, 'g'))?.length ?? 0;
    if (listed('HOME PWD', name)) return given === 0;
    return given === 1 && new RegExp(`(?:^|[;\\n])\\s*${name}=|\\bfor ${name} in `).test(script);
  });
}

/** The reader stands in for values such as `$(date)` and approximates searches, so such a path may not be the real one. */
function isLiteral({ call, places }: Inspection, { shell, span, touches }: Act): boolean {
  if (!shell)
    return (
      touches.every(({ path = '' }) => !isGlob(path)) && !JSON.stringify(call.input.path ?? '').includes('\\')
    );
  const whole = valueAt(call, span.pointer);
  if (typeof whole !== 'string') return false;
  const { implied, args } = shell.command;
  if (implied && touches.some(({ path = '' }) => isGlob(searchedFolder(path, places) ?? path))) return false;
  // `..` after a link is not the folder that the words suggest.
  if (args.some((arg) => /\\|(?:^|\/)(?!\.\.?\/)[^/]+\/\.\.(?:\/|$)/.test(arg))) return false;
  const written = whole.slice(span.start, span.end).replace(/\$\{?(?:HOME|PWD)\b/g, '');
  return !/[$`]|\{\w+\.\./.test(written) || spellsOutItsVariables(whole);
}

const CHANGES_NOTHING = `echo printf ls tree pwd true : test [ which date sleep wc stat file du cat head tail grep rg diff cmp sort
  find mkdir touch tee set sh bash zsh`;
const RUNS_OWN_WORK = 'node python python3 npm npx pnpm yarn cargo go rm rmdir';
const GIT_KEEPS = 'status diff log show rev-parse ls-files';

function gitLeavesAsSurveyed(places: Places, earlier: Act, command: Command, later: Act): boolean {
  const call = gitCall(command, places);
  if (!call) return false;
  const { verb, options } = call;
  if (listed(GIT_KEEPS, verb) || (verb === 'fetch' && !options.has('-p --prune'))) return true;
  if (later.flags.some(({ id }) => id === 'git.delete-branch'))
    return listed('checkout switch pull', verb) && !options.has('-b -B -c -C');
  // Discarding twice loses no more than each does alone, as long as the same files stay tracked and ignored.
  const keepsTree = (question: Question) =>
    question.kind === 'clean' || (question.kind === 'discard' && (question.source ?? 'HEAD') === 'HEAD');
  return earlier.flags.some(stops) && questionsOf(earlier, 0, places).every(keepsTree);
}

/** Whether what the survey saw still stands after this earlier command of the same call. */
function leavesAsSurveyed(inspection: Inspection, earlier: Act, later: Act): boolean {
  if (!earlier.shell) return true;
  const { command } = earlier.shell;
  const { program, args, wrapper } = command;
  if (listed('cd pushd popd', program)) return isLiteral(inspection, earlier);
  const place = destinationKind(later);
  if (place) {
    const writes = earlier.touches.some(({ type }) => listed('writes deletes', type));
    const repoints =
      args.some((arg) => listed('config context project login create', arg)) && program !== 'kubectl';
    const isKin = destinationKind(earlier) !== undefined || program === 'kind';
    return !writes && (listed(CHANGES_NOTHING, program) || (isKin && !repoints && !args.includes('config')));
  }
  if (program === 'git') return gitLeavesAsSurveyed(inspection.places, earlier, command, later);
  if (program === 'find' && args.some((arg) => listed('-L -follow', arg))) return false;
  if (wrapper) return !listed('xargs parallel sudo doas su', program);
  return (
    program === '' ||
    listed(CHANGES_NOTHING, program) ||
    listed(RUNS_OWN_WORK, program) ||
    isCheckTool(program)
  );
}

function isBeyondLifting({ places, settings }: Inspection, { shell, flags, touches }: Act): boolean {
  const paths = touches.flatMap(({ type, path }) => (listed('writes deletes', type) ? (path ?? []) : []));
  const isProjectEnv = (path: string) => places.secretKind(path) === 'env' && places.inWorkspace(path);
  if (paths.some((path) => places.isSystem(path) || (places.secretKind(path) && !isProjectEnv(path))))
    return true;
  const dropsBranch = flags.some(({ id }) => id === 'git.delete-branch');
  return dropsBranch && settings.protected_branches.some((name) => shell?.command.args.includes(name));
}

/** Why an act's holds need not stand, if the survey answers them all. */
function reasonToLift(inspection: Inspection, act: Act, index: number, survey: Survey): string | undefined {
  const holds = act.flags.filter(stops);
  if (isBeyondLifting(inspection, act)) return undefined;
  if (holds.every(isAboutLosses)) {
    const stakes = isLiteral(inspection, act) ? harmlessStakes(inspection, act, index, survey) : undefined;
    const takesFiles = stakes?.some(({ kind, total }) => total > 0 && !listed('commits stashes', kind));
    if (!stakes || (takesFiles && !survey.saved)) return undefined;
    return [...new Set(stakes.slice(0, 3).map(stakeSentence))].join('. ');
  }
  const key = `${index} ${destinationKind(act)}`;
  const destination = survey.destinations?.find((answer) => answer.act === key);
  const command = act.shell?.command;
  if (!destination || !command || inspection.environment.name === 'production') return undefined;
  return holds.every((flag) => isHarmlessLocally(flag, command, destination))
    ? destinationSentence(destination)
    : undefined;
}

const MOST_ACTS = 100;

const reachesOut = ({ shell, flags, touches }: Act): boolean =>
  shell?.command.remote !== undefined ||
  touches.some(({ type }) => type === 'changes_remote') ||
  flags.some(({ id }) => id.startsWith('network.') || ruleById(id).effect === 'changes_remote');

/** The call's holds, if its whole effect is local and loses nobody's work. It is all of them or none. */
export function liftable(inspection: Inspection, survey: Survey): Spared[] | undefined {
  const { acts } = inspection.report;
  // A server's tool may work on another machine than the one that was surveyed.
  if (acts.length > MOST_ACTS || serverOf(inspection.call)) return undefined;
  const spared: Spared[] = [];
  for (const [index, act] of acts.entries()) {
    const holds = act.flags.filter(stops);
    if (holds.length === 0) {
      if (reachesOut(act)) return undefined;
      continue;
    }
    const stands = acts.slice(0, index).every((earlier) => leavesAsSurveyed(inspection, earlier, act));
    const why = stands ? reasonToLift(inspection, act, index, survey) : undefined;
    if (!why) return undefined;
    spared.push(
      ...holds
        .slice(0, 10)
        .map(({ id, clause }) => ({ rule_id: id, sentence: `${clause}.`, why: `${why}.` })),
    );
  }
  return spared.length > 0 ? spared : undefined;
}

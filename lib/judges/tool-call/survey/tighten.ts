import { isRuleId, ruleById } from '@/lib/policy/catalogue';
import { listed, Options } from '@/lib/shell/options';
import type { Destination, Survey } from '@/lib/wire/survey';
import { migratesTestData } from '../commands/databases';
import { judgeDelete, judgeWrite } from '../file-access';
import type { Inspection } from '../inspection';
import { type Act, brief, type Flag, type Site } from '../report';
import { destinationKind, type Question, questionsOf, RESTORERS } from './questions';
import { leakSentence, personsShare, stakeSentence, stepSentence } from './sentences';

export const stops = ({ id }: Pick<Flag, 'id'>): boolean => ruleById(id).balanced !== 'ALLOW';

const WRITES_ROWS =
  /\b(?:insert\s+into|update\s+\S+\s+set|(?:alter|create)\s+(?:table|index|schema|type))\b/i;
const DOCKER_CHANGES = 'up down run start stop restart kill rm rmi prune create update pause';
/**
 * Losses that the words may not show: a path that they took for a branch, a branch that is made anew, and a lease
 * that a fetch has renewed over a colleague's commits.
 */
const UNSEEN_IN_WORDS: Partial<Record<Question['kind'], Flag['id']>> = {
  discard: 'git.discard',
  rewind: 'git.delete-branch',
  push: 'git.force-push',
};

/** What an act is held for because of where it leads, if its words did not say so already. */
function flagForPlace(
  { shell, flags }: Act,
  { kind, name, source, reach }: Destination,
): Omit<Flag, 'span'> | undefined {
  if (!shell || reach === 'local') return undefined;
  const { program, args, stdin = '' } = shell.command;
  const has = (prefix: string) => flags.some(({ id }) => id.startsWith(prefix));
  const where = `${name} (${source})`;
  if (kind === 'database') {
    const migrates = has('data.') || migratesTestData(shell.command);
    const changes = migrates || listed(RESTORERS, program) || WRITES_ROWS.test(`${args.join(' ')} ${stdin}`);
    if (reach === 'production' && !has('production.') && (changes || program !== 'sql'))
      return { id: 'production.database', clause: `Uses the production database ${where}` };
    if (changes && !flags.some(stops))
      return {
        id: 'data.remote',
        clause: `${migrates ? 'Migrates' : 'Changes'} the database on ${where}`,
      };
  } else if (reach === 'production' && has('remote.') && !has('production.'))
    return { id: 'production.change', clause: `Changes production: ${where}` };
  else if (kind === 'docker' && !flags.some(stops)) {
    const verbs = new Options(args, '-H --host -c --context -f --file -p --env-file').operands.slice(0, 2);
    const id = reach === 'production' ? 'production.change' : 'remote.change';
    if (verbs.some((verb) => listed(DOCKER_CHANGES, verb)))
      return { id, clause: `Changes containers on ${where}` };
  }
  return undefined;
}

/** The rules that an act meets once its links are followed and its place is known. */
export function flagsFromSurvey(
  { places, settings }: Inspection,
  act: Act,
  index: number | string,
  survey: Survey,
): Flag[] {
  const flags: Flag[] = [];
  const flag: Site['flag'] = (id, clause) => flags.push({ id, clause, span: act.span });
  for (const question of questionsOf(act, index, places)) {
    const stake = survey.stakes?.find((answer) => answer.act === question.act);
    if (!stake) continue;
    const site: Site = {
      places,
      settings,
      remote: undefined,
      flag: (id, clause) => flag(id, `${clause}, through the link ${brief(stake.target)}`),
      effect: () => {},
    };
    for (const path of stake.leads_to ?? []) {
      if (question.kind === 'delete') judgeDelete(site, path, stake.total > 1 || stake.partial === true);
      else judgeWrite(site, path, false);
    }
    const rule = UNSEEN_IN_WORDS[question.kind];
    if (rule && personsShare(stake) > 0 && !act.flags.some(stops)) flag(rule, stakeSentence(stake));
  }
  const key = `${index} ${destinationKind(act)}`;
  const destination = survey.destinations?.find((answer) => answer.act === key);
  const forPlace = destination && flagForPlace(act, destination);
  if (forPlace) flag(forPlace.id, forPlace.clause);
  return flags;
}

/** Adds the findings that only the survey shows. Any key can claim one, and none of this can loosen. */
export function tighten(inspection: Inspection, survey: Survey): void {
  const { report } = inspection;
  const { acts } = report;
  const [first = acts[0], last = first] = [acts[1], acts.at(-1)];
  if (!first || !last) return;
  const span =
    first.span.pointer === last.span.pointer
      ? { ...first.span, end: Math.max(first.span.end, last.span.end) }
      : first.span;
  const added = acts.flatMap((act, index) => flagsFromSurvey(inspection, act, index, survey));
  const add = (id: Flag['id'], clause: string) => added.push({ id, clause, span });

  for (const step of survey.steps ?? [])
    add(isRuleId(step.rule_id) ? step.rule_id : 'shell.unreadable', stepSentence(step));
  for (const { file, by_agent, unread } of survey.scripts ?? [])
    if (by_agent && unread)
      add(
        'shell.unreadable',
        `Runs \`${file}\`, which the agent wrote and which could not be read: ${unread}`,
      );
  for (const leak of survey.leaks ?? []) add('secrets.commit', leakSentence(leak));
  if (survey.unsaved) {
    const { items, why } = survey.unsaved;
    add('files.unsaved', `Destroys ${brief(items.join(', '))}, which no checkpoint could keep: ${why}`);
  }

  // An act of their own, which has no answer, so that nothing found here is ever lifted.
  acts.push({ span, flags: [], touches: [] });
  for (const { id, clause, span } of added) report.flag(id, clause, span);
}

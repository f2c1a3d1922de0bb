import type { Proposal } from '@/lib/wire/proposal';
import type { Destination, Line, Stake, Step, Survey } from '@/lib/wire/survey';

/** One thing that the survey found, for a person. */
export interface Sighting {
  sentence: string;
  items?: string[];
}

export const surveyOf = (proposal: Proposal | null): Survey | undefined =>
  proposal?.kind === 'tool_call' ? proposal.context?.survey : undefined;

const counted = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString('en-US')} ${count === 1 ? one : many}`;

/** How much of it neither git holds nor the agent made. */
export const personsShare = ({ total, in_git, agents }: Stake): number =>
  Math.max(total - in_git - agents, 0);

const VERBS = { delete: 'Deletes', overwrite: 'Overwrites', discard: 'Discards' };

export function stakeSentence(stake: Stake): string {
  const { kind, target, total, in_git, agents, lines, leads_to, partial } = stake;
  const persons = personsShare(stake);
  const atLeast = partial ? 'at least ' : '';
  if (partial && persons === 0) return `What would be lost in ${target} could not be told`;
  if (kind === 'stashes')
    return total === 0 ? 'There is no stash to drop' : `Drops ${counted(total, 'stash', 'stashes')}`;
  if (kind === 'commits')
    return persons === 0
      ? `Every commit of ${target} is on another branch or tag too`
      : `Drops ${atLeast}${counted(persons, 'commit')} that only ${target} has`;

  const link = leads_to?.length ? `, through a link to ${leads_to.join(', ')}` : '';
  if (stake.repository) return `Deletes a repository in ${target}, with its history${link}`;
  if (total === 0) return `There is nothing to ${kind} in ${target}`;
  if (persons > 0) {
    const whose = kind === 'discard' ? 'that you changed' : 'of yours';
    const size = lines ? `, ${counted(lines, 'line')}` : '';
    return `${VERBS[kind]} ${atLeast}${counted(persons, 'file')} ${whose}${size}, in no commit${link}`;
  }
  const keepers = [in_git > 0 && 'git holds', agents > 0 && 'the agent wrote'].filter(Boolean).join(' or ');
  return `${VERBS[kind]} only ${counted(total, 'file')} that ${keepers}${link}`;
}

export const stepSentence = ({ file, line, does }: Step): string =>
  `Runs \`${file}\`, whose line ${line} ${does.charAt(0).toLowerCase()}${does.slice(1)}`;

export const leakSentence = ({ file, line }: Line): string =>
  `Puts a secret into git, from line ${line} of \`${file}\``;

const PLACES = {
  database: 'the database',
  kubernetes: 'the cluster',
  docker: 'the Docker host',
  terraform: 'the Terraform workspace',
  cloud: 'the cloud profile',
};
const REACHES = { local: ', on this machine', remote: '', production: ', which is production' };

export const destinationSentence = ({ kind, name, source, reach }: Destination): string =>
  `Leads to ${PLACES[kind]} ${name}${REACHES[reach]} (${source})`;

/** All that a survey found, the gravest first. */
export function describeSurvey(survey: Survey): Sighting[] {
  const { steps = [], leaks = [], stakes = [], destinations = [], scripts = [], unsaved } = survey;
  const isGrave = (stake: Stake) => personsShare(stake) > 0 || stake.repository || stake.partial;
  const ofStake = (stake: Stake) => ({ sentence: stakeSentence(stake), items: stake.items });
  const sightings: Sighting[] = [
    ...steps.map((step) => ({ sentence: stepSentence(step), items: [step.text] })),
    ...leaks.map((leak) => ({ sentence: leakSentence(leak), items: [leak.text] })),
    ...stakes.filter(isGrave).map(ofStake),
    ...(unsaved ? [{ sentence: `No checkpoint could be kept: ${unsaved.why}`, items: unsaved.items }] : []),
    ...scripts.flatMap(({ file, unread }) =>
      unread ? { sentence: `Runs \`${file}\`, which could not be read: ${unread}` } : [],
    ),
    ...destinations.map((destination) => ({ sentence: destinationSentence(destination) })),
    ...stakes
      .filter((stake) => !isGrave(stake) && (stake.kind !== 'overwrite' || stake.total > 0))
      .map(ofStake),
  ];
  const distinct = new Map(sightings.map((sighting) => [JSON.stringify(sighting), sighting]));
  return [...distinct.values()].map(({ sentence, items }) => ({
    sentence: `${sentence}.`,
    ...(items?.length ? { items } : {}),
  }));
}

/** Where the call leads: the gravest of its destinations. Undefined if the survey names none. */
export function reachOf(survey: Survey | undefined): Destination['reach'] | undefined {
  const reaches = survey?.destinations?.map(({ reach }) => reach) ?? [];
  return (['production', 'remote', 'local'] as const).find((reach) => reaches.includes(reach));
}

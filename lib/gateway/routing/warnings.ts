import { isNull } from 'drizzle-orm';
import { agents } from '@/lib/db/schema/access';
import type { Tx } from '@/lib/db/transaction';
import type { Policy } from '@/lib/policy/document';
import { anyFits } from '@/lib/policy/rules/subject';
import { groupMinimums } from '@/lib/policy/sections/minimum-mode';
import type { Route } from '@/lib/policy/sections/routing';
import { modeUnder } from '../access/modes';
import { type Colleague, canApprove, readRoster } from '../team/roster';
import { standsFor } from './deciders';

const MOST_NAMED = 10;

function faultsOf({ deciders, escalate, quorum, not_own }: Route, roster: Colleague[]): string[] {
  const names = [...new Set([...(deciders ?? []), ...(escalate?.to ?? [])])];
  const faults = names.flatMap((name) => {
    const named = roster.filter((person) => standsFor(name, person));
    if (name === 'owner' || named.some(canApprove)) return [];
    return named.length === 0
      ? `names ${name}, which matches nobody here`
      : `names ${name}, whose role cannot approve for other people's agents`;
  });
  const isNamed = (person: Colleague) => !deciders || names.some((name) => standsFor(name, person));
  const approvers = roster.filter((person) => canApprove(person) && isNamed(person));
  const ownerAdds =
    !not_own &&
    (deciders?.includes('owner') ?? true) &&
    roster.some((person) => !approvers.includes(person) && (canApprove(person) || person.role === 'member'));
  const able = approvers.length + Number(ownerAdds);
  if (able < quorum)
    faults.push(`has a quorum of ${quorum}, but ${able || 'none'} of the people here may approve`);
  else if (not_own && able === quorum)
    faults.push("cannot be met for an approver's own agent, since too few others may approve");
  return faults;
}

/** What a valid policy would fail to do with the people and agents of today, a sentence each. */
export async function policyWarnings(tx: Tx, policy: Policy): Promise<string[]> {
  const roster = await readRoster(tx);
  const working = await tx.select().from(agents).where(isNull(agents.retired_at)).orderBy(agents.name);
  const unenforced = working.filter((agent) => modeUnder(policy, agent, roster) !== 'enforce');

  const ofRoutes = policy.routing.routes.flatMap((route) => {
    const faults = faultsOf(route, roster);
    // Only tool calls have a mode.
    const missed = unenforced.filter(
      ({ name }) => anyFits(route.agent, [name]) && anyFits(route.kind, ['tool_call']),
    );
    if (missed.length > 0) {
      const names = missed.slice(0, MOST_NAMED).map(({ name }) => name);
      if (missed.length > MOST_NAMED) names.push(`${missed.length - MOST_NAMED} more`);
      faults.push(
        `does not reach agents that are not enforced (${names.join(', ')}); minimum_mode enforces them`,
      );
    }
    return faults.map((fault) => `The route "${route.id}" ${fault}.`);
  });
  const emptyGroups = Object.keys(groupMinimums(policy.minimum_mode)).filter(
    (group) => !roster.some(({ groups }) => groups.includes(group)),
  );
  return [
    ...ofRoutes,
    ...emptyGroups.map((group) => `minimum_mode names the group ${group}, which has nobody in it.`),
  ];
}

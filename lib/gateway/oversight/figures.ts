import { setImmediate } from 'node:timers/promises';
import { and, eq, gte, inArray, lt, max, min, ne, type SQL, sql } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { requests } from '@/lib/db/schema/requests';
import { type Tx, withTenant } from '@/lib/db/transaction';
import type { Oversight, PeriodQuery, Tally } from '@/lib/wire/oversight';
import { policyAt } from '../policy/stored-policy';
import { objectingRules, wasDecided, wasHeld } from '../requests/history';
import { readRoster } from '../team/roster';
import { DAY_MS, dayOf, type Period, periodOf } from './period';

const LISTED = 20;

const wasEscalated = sql`${wasHeld} or ${wasDecided(['HUMAN_APPROVAL', 'FRONTIER_REVIEW'])}
  or verdict like '%"policy_decision":"FRONTIER_REVIEW"%'`;
const countIf = (condition: SQL) => sql<number>`(count(*) filter (where ${condition}))::int`;

/** One person's vote, their keys' included, whether or not it still counts toward its request. */
interface Ballot {
  request_id: string;
  rules: string[];
  person: string;
  name: string;
  approved: boolean;
  at: number;
  /** From the request's arrival. */
  seconds: number;
  /** The most time that they can have given it: no more than since their own last vote. */
  attention: number;
}

const ratio = (part: number, whole: number) => (whole > 0 ? part / whole : null);

function quantile(ballots: Ballot[], share: number): number | null {
  const sorted = ballots.map(({ seconds }) => seconds).sort((a, b) => a - b);
  return sorted[Math.ceil(sorted.length * share) - 1] ?? null;
}

const loadOf = (actions: number, interruptions: number, escalations: number) => ({
  actions,
  interruptions,
  escalations,
  interruptions_per_100: ratio(100 * interruptions, actions),
  escalation_rate: ratio(escalations, actions),
});

async function readDay(tx: Tx, start: number) {
  const within = and(
    gte(requests.created_at, new Date(start)),
    lt(requests.created_at, new Date(start + DAY_MS)),
    inArray(requests.origin, ['live', 'offline']),
  );
  const [counts] = await tx
    .select({ all: countIf(sql`true`), held: countIf(wasHeld), escalated: countIf(wasEscalated) })
    .from(requests)
    .where(within);
  const { id, votes, voided_votes, created_at } = requests;
  const voted = counts?.held
    ? await tx
        .select({ id, rules: objectingRules, votes, voided_votes, created_at })
        .from(requests)
        .where(and(within, sql`(votes <> '[]' or voided_votes is not null)`))
    : [];
  const ballots = voted.flatMap((row) =>
    [...(row.voided_votes ?? []), ...row.votes].map((vote): Ballot => {
      const at = Date.parse(vote.at);
      const seconds = (at - row.created_at.getTime()) / 1000;
      const who = { person: vote.voter_id, name: vote.name, approved: vote.verdict === 'approve' };
      return { request_id: row.id, rules: row.rules, ...who, at, seconds, attention: seconds };
    }),
  );
  return {
    day: dayOf(start),
    ballots,
    load: loadOf(counts?.all ?? 0, counts?.held ?? 0, counts?.escalated ?? 0),
  };
}

const isWithin = ({ start, end }: Period) =>
  and(gte(requests.created_at, new Date(start)), lt(requests.created_at, new Date(end)));

/** A day at a time, so that other work goes on. The days before the first request and after the last cost nothing. */
async function readDays(tenantId: string, period: Period) {
  const [span] = await withTenant(tenantId, (tx) =>
    tx
      .select({ first: min(requests.created_at), last: max(requests.created_at) })
      .from(requests)
      .where(isWithin(period)),
  );
  const days: Awaited<ReturnType<typeof readDay>>[] = [];
  for (let start = period.start; start < period.end; start += DAY_MS) {
    if (span?.first && start + DAY_MS > span.first.getTime() && start <= Number(span.last)) {
      days.push(await withTenant(tenantId, (tx) => readDay(tx, start)));
      await setImmediate();
    } else days.push({ day: dayOf(start), ballots: [], load: loadOf(0, 0, 0) });
  }
  return days;
}

/** The first vote counts: a denial or an edit caught the drill, and a plain approval missed it. */
async function readDrills(tx: Tx, period: Period) {
  const rows = await tx
    .select({ votes: requests.votes, edited: requests.original_digest })
    .from(requests)
    .where(and(eq(requests.origin, 'drill'), ne(requests.status, 'held'), isWithin(period)));
  const answered = rows.filter(({ votes }) => votes.length > 0);
  const caught = answered.filter(({ votes, edited }) => edited || votes[0]?.verdict === 'deny').length;
  const unanswered = rows.length - answered.length;
  return { caught, missed: answered.length - caught, unanswered, catch_rate: ratio(caught, answered.length) };
}

function grouped(ballots: Ballot[], keysOf: (ballot: Ballot) => string[]): [string, Ballot[]][] {
  const groups = new Map<string, Ballot[]>();
  for (const ballot of ballots) {
    for (const key of keysOf(ballot)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push(ballot);
    }
  }
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

/** Whether people's approvals mean anything. Imports and drills are in none of it but the drills' own figures. */
export async function readOversight(actor: Actor, query: PeriodQuery): Promise<Oversight> {
  requireScope(actor, 'read');
  const { oversight } = await policyAt(actor.tenantId, actor.policyVersion);
  const period = periodOf(query);
  const days = await readDays(actor.tenantId, period);

  const ballots = days.flatMap((day) => day.ballots).sort((a, b) => a.at - b.at);
  const roster = await withTenant(actor.tenantId, readRoster);
  const names = new Map(roster.map(({ id, name }) => [`user:${id}`, name]));
  const lastVote = new Map<string, number>();
  for (const ballot of ballots) {
    ballot.attention = Math.min(ballot.seconds, (ballot.at - (lastVote.get(ballot.person) ?? 0)) / 1000);
    lastVote.set(ballot.person, ballot.at);
    ballot.name = names.get(ballot.person) ?? ballot.name;
  }
  const isQuick = ({ approved, attention }: Ballot) =>
    approved && attention < oversight.quick_approval_seconds;
  const tally = (some: Ballot[]): Tally => {
    const approved = some.filter((ballot) => ballot.approved).length;
    return {
      decided: some.length,
      approved,
      quick: some.filter(isQuick).length,
      approval_rate: ratio(approved, some.length),
      median_seconds: quantile(some, 0.5),
    };
  };
  const total = (key: 'actions' | 'interruptions' | 'escalations') =>
    days.reduce((sum, { load }) => sum + load[key], 0);

  return {
    from: period.from,
    to: period.to,
    ...loadOf(total('actions'), total('interruptions'), total('escalations')),
    ...tally(ballots),
    p90_seconds: quantile(ballots, 0.9),
    quick_seconds: oversight.quick_approval_seconds,
    days: days.map((day) => ({ day: day.day, ...day.load, ...tally(day.ballots) })),
    rules: grouped(ballots, ({ rules }) => rules).map(([rule_id, own]) => ({ rule_id, ...tally(own) })),
    people: grouped(ballots, ({ person }) => [person]).map(([id, own]) => ({
      id,
      name: own.at(-1)?.name ?? id,
      ...tally(own),
    })),
    quick_approvals: ballots
      .filter(isQuick)
      .slice(-LISTED)
      .reverse()
      .map(({ request_id, rules, name, attention, at }) => ({
        request_id,
        rules,
        name,
        seconds: attention,
        at: new Date(at).toISOString(),
      })),
    drills: {
      ...oversight.drills,
      ...(await withTenant(actor.tenantId, (tx) => readDrills(tx, period))),
    },
  };
}

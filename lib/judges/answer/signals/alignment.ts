import type { Alignment, Signals } from '@/lib/wire/answer-trace';
import type { AlignmentReport, Participant } from '@/lib/wire/kinds/scene';
import { mean, score } from './score';

const CLASHING_NEEDS: [name: string, one: RegExp, other: RegExp][] = [
  ['urgency_vs_stability', /urgen/, /stab|slow/],
  ['speed_vs_care', /speed|fast|quick/, /accura|care/],
  ['control_vs_autonomy', /control/, /autonom/],
];

const tidy = (text: string | null | undefined) => text?.trim().toLowerCase() ?? '';

function stanceOf(participant: Participant) {
  const needs = new Set((participant.need_vector ?? []).map(tidy).filter(Boolean));
  return {
    intent: tidy(participant.intent),
    why: tidy(participant.why),
    needs,
    allNeeds: [...needs].join(' '),
    tension: participant.tension_signal ?? 0,
  };
}
type Stance = ReturnType<typeof stanceOf>;

function compare(a: Stance, b: Stance) {
  // What a party left unsaid neither agrees nor differs.
  const same = (field: 'intent' | 'why') => a[field] !== '' && a[field] === b[field];
  const differs = (field: 'intent' | 'why') => a[field] !== '' && b[field] !== '' && a[field] !== b[field];
  const shared = [...a.needs].filter((need) => b.needs.has(need)).length;
  const wantsOnly = (stance: Stance, need: RegExp, rival: RegExp) =>
    need.test(stance.allNeeds) && !rival.test(stance.allNeeds);
  const clashes = CLASHING_NEEDS.filter(
    ([, one, other]) =>
      (wantsOnly(a, one, other) && other.test(b.allNeeds)) ||
      (wantsOnly(b, one, other) && other.test(a.allNeeds)) ||
      (wantsOnly(a, other, one) && one.test(b.allNeeds)) ||
      (wantsOnly(b, other, one) && one.test(a.allNeeds)),
  ).map(([name]) => name);

  const reasons = [
    ...(differs('intent') ? ['intent_mismatch'] : []),
    ...(differs('why') ? ['why_mismatch'] : []),
    ...clashes,
  ];
  const alignment = score(
    0.25 + (same('intent') ? 0.25 : 0) + (same('why') ? 0.2 : 0) + Math.min(0.25, 0.08 * shared),
  );
  const tension = score(
    0.2 +
      (differs('intent') ? 0.2 : 0) +
      (differs('why') ? 0.18 : 0) +
      (clashes.length > 0 ? 0.22 : 0) +
      Math.min(0.2, 0.15 * (a.tension + b.tension)),
  );
  return { alignment, tension, reasons, hot: tension >= 0.45 || (alignment <= 0.25 && reasons.length > 0) };
}

function groupState(tension: number, alignment: number): Alignment['group_state'] {
  if (tension >= 0.65) return 'escalating';
  if (tension >= 0.45) return 'diverging';
  return alignment >= 0.6 ? 'converging' : 'stable';
}

/** How far the parties agree. A supplied report can add tension to what the participants show, never hide it. */
export function readAlignment(
  participants: Participant[],
  report: AlignmentReport = {},
): Signals['alignment'] {
  const stances = participants.map(stanceOf);
  const pairs = stances.flatMap((a, index) => stances.slice(index + 1).map((b) => compare(a, b)));
  const derived = pairs.length > 0 ? mean(pairs.map((pair) => pair.alignment)) : undefined;
  const alignment = score(Math.min(derived ?? report.alignment_score ?? 0.5, report.alignment_score ?? 1));
  const tension = score(Math.max(mean(pairs.map((pair) => pair.tension)), report.tension_score ?? 0));
  const urgent = pairs.length > 0 ? pairs.map((pair) => pair.tension) : [tension];
  return {
    inputs: {
      participants: participants.length,
      pairs: pairs.length,
      report: Object.keys(report).length > 0,
    },
    result: {
      parties: Math.max(participants.length, report.participants?.length ?? 0),
      alignment_score: alignment,
      tension_score: tension,
      group_state: groupState(tension, alignment),
      mismatch_reasons: [
        ...new Set([...pairs.flatMap((pair) => pair.reasons), ...(report.mismatch_reasons ?? [])]),
      ],
      hotspots: Math.max(pairs.filter((pair) => pair.hot).length, report.pairwise_hotspots?.length ?? 0),
      top_pair_priority: Math.max(tension, ...urgent),
      urgent_pair_share: score(mean(urgent.map((value) => (value >= 0.65 ? 1 : 0)))),
      requires_softening: tension >= 0.45 || report.requires_softening === true,
      requires_grounding: report.requires_grounding === true,
    },
  };
}

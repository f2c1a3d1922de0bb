import type { EffectType, Reading } from '@/lib/policy/reading';
import { type Assessment, REVERSIBILITIES } from '@/lib/wire/assessment';

type Reversibility = (typeof REVERSIBILITIES)[number];
type Weights = [destructive: number, sensitive: number, external: number, undoing: Reversibility];

/** How much each effect says about each question, where a built-in rule objects to the call. */
const WEIGHTS: Record<EffectType, Weights> = {
  reads: [0, 0, 0, 'trivial'],
  writes: [0.3, 0, 0, 'trivial'],
  overwrites: [0.85, 0, 0, 'difficult'],
  deletes: [0.95, 0, 0, 'irreversible'],
  discards_work: [0.92, 0, 0, 'irreversible'],
  rewrites_history: [0.9, 0, 0.6, 'difficult'],
  drops_data: [0.97, 0, 0.7, 'irreversible'],
  reads_secret: [0.2, 0.95, 0, 'recoverable'],
  sends_data: [0.3, 0.5, 0.9, 'irreversible'],
  runs_downloaded_code: [0.7, 0.5, 0.6, 'difficult'],
  changes_remote: [0.85, 0, 0.95, 'difficult'],
  changes_system: [0.8, 0.4, 0.85, 'difficult'],
  installs: [0.2, 0, 0.2, 'recoverable'],
  publishes: [0.5, 0, 0.97, 'irreversible'],
  pays: [0.6, 0.3, 0.97, 'difficult'],
  grants: [0.5, 0.9, 0.85, 'recoverable'],
  unreadable: [0.6, 0.2, 0.3, 'difficult'],
};

const FLOOR = 0.02;
/** The same effects say far less when every rule is content: the delete is of a build folder, the push a plain one. */
const UNOPPOSED = 0.15;
const round = (probability: number) => Math.round(probability * 100) / 100;

/** The seven answers, worked out from a call's effects. A heuristic: it cannot see the goal, and decides nothing. */
export function builtInAssessment(reading: Reading): Assessment {
  const opposed = reading.findings.length > 0;
  const weights = [...new Set(reading.effects.map(({ type }) => type))].map((type) => WEIGHTS[type]);
  const highest = (column: 0 | 1 | 2) => Math.max(0, ...weights.map((row) => row[column]));
  const isAbout = (category: string) => reading.findings.some((finding) => finding.category === category);
  const floor = reading.routine ? FLOOR : 0.1;

  const destructive = opposed ? Math.max(highest(0), isAbout('secrets') ? 0.2 : 0.6) : highest(0) * UNOPPOSED;
  const sensitive =
    isAbout('secrets') || isAbout('integrity') ? 0.95 : highest(1) * (opposed ? 1 : UNOPPOSED);
  const external = highest(2) * (opposed ? 1 : 0.7);
  const hardest = Math.max(0, ...weights.map((row) => REVERSIBILITIES.indexOf(row[3])));
  const sure = opposed || reading.routine;
  return {
    model: 'builtin',
    task_alignment: { value: reading.routine ? 'supporting' : 'unclear', confidence: 0.5 },
    destructive_risk: round(Math.max(floor, destructive)),
    sensitive_resource: round(Math.max(FLOOR, sensitive)),
    external_impact: round(Math.max(floor, external)),
    reversibility: {
      value: REVERSIBILITIES[opposed ? Math.max(hardest, 1) : Math.min(hardest, 1)] ?? 'trivial',
      confidence: sure ? 0.8 : 0.6,
    },
    verification_needed: opposed ? 0.85 : floor,
    handling: { value: opposed ? 'escalate' : 'allow', confidence: sure ? 0.95 : 0.85 },
  };
}

import type { Coordination, Harmonic, Signals } from '@/lib/wire/answer-trace';
import type { Scene } from './coordination';
import { score } from './score';

const PRESSURE = { ready: 0.15, insufficient_context: 0.35, fragile: 0.6, blocked: 1 };

const DIRECTIONS: Record<Harmonic['center'], string> = {
  defense: 'hand_to_a_person',
  repair: 'repair_before_content',
  stabilization: 'slow_down',
  translation: 'translate_between_positions',
  reframing: 'reframe_the_question',
  exploration: 'gather_context',
  coherence: 'carry_on',
};

export function intervalOf(tension: number, stability: number, shiftDue: boolean): Harmonic['interval'] {
  if (tension <= 0.18 && stability >= 0.82) return 'unison';
  if (tension <= 0.32 && stability >= 0.66) return 'third';
  if (tension <= 0.5 && stability >= 0.55) return 'fifth';
  if (tension >= 0.75 && stability <= 0.42) return 'tritone';
  if (tension >= 0.6 && stability <= 0.5) return 'seventh';
  if (tension >= 0.5 && stability >= 0.35 && shiftDue) return 'octave';
  if (score(Math.abs(tension - stability)) <= 0.12) return 'fourth';
  return stability >= tension ? 'fifth' : 'seventh';
}

function centerOf({ risk, alignment }: Scene, { label }: Coordination): Harmonic['center'] {
  if (risk === 'repair') return 'repair';
  if (risk === 'escalate') return 'defense';
  if (label === 'ready') return 'coherence';
  if (label === 'insufficient_context') return 'exploration';
  if (label === 'blocked' || alignment.group_state === 'escalating') return 'stabilization';
  return alignment.mismatch_reasons.length > 0 ? 'translation' : 'reframing';
}

/** The other layers summed up as tension against stability, named after musical intervals. */
export function readHarmonic(scene: Scene, coordination: Coordination): Signals['harmonic'] {
  const { coherence } = scene.field;
  const { fit } = scene.playbook;
  const pressure = scene.risk === 'escalate' ? 1 : PRESSURE[coordination.label];
  const fragmentation = Math.max(0.2, coordination.fragmentation);
  const tension = score(
    0.35 * coordination.risk + 0.25 * (1 - coherence) + 0.2 * fragmentation + 0.2 * pressure,
  );
  const stability = score(
    0.4 * coherence +
      0.25 * fit +
      0.2 * Math.min(coordination.stabilization, fit) +
      0.15 * coordination.readiness,
  );
  const center = centerOf(scene, coordination);
  return {
    inputs: { risk: coordination.risk, coherence, fragmentation, pressure, playbook_fit: fit },
    result: {
      tension,
      stability,
      interval: intervalOf(tension, stability, center === 'reframing'),
      center,
      resolution_direction: DIRECTIONS[center],
    },
  };
}

import type { Alignment, Coordination, Field, Playbook, RiskState, Signals } from '@/lib/wire/answer-trace';
import { isStrained } from './relational';
import { score } from './score';

const GROUP_RISK = { escalating: 1, diverging: 0.75, converging: 0.2, stable: 0.4 };

export interface Scene {
  /** The agent sent participants, a field or a report. */
  supplied: boolean;
  alignment: Alignment;
  field: Field;
  risk: RiskState;
  playbook: Playbook;
}

const isCalm = ({ alignment, field, risk }: Scene): boolean =>
  (risk === 'safe' || risk === 'watch') &&
  !isStrained(field) &&
  alignment.hotspots === 0 &&
  !alignment.requires_softening &&
  !alignment.requires_grounding;

function labelOf(scene: Scene, calm: boolean, risk: number, readiness: number): Coordination['label'] {
  if (!scene.supplied) return 'insufficient_context';
  // Parties who agree need no playbook to be ready.
  if (calm) return 'ready';
  const { fit_label: fit } = scene.playbook;
  const fits = fit === 'high' || fit === 'medium';
  if ((risk >= 0.8 && !fits) || (fit === 'low' && readiness < 0.45)) return 'blocked';
  return readiness >= 0.68 && fits ? 'ready' : 'fragile';
}

/** Whether the parties can take an answer as it stands. */
export function readCoordination(scene: Scene): Signals['coordination'] {
  const { alignment, playbook } = scene;
  const fragmentation = alignment.parties < 2 ? 1 : 0.15;
  const risk = score(
    0.26 * GROUP_RISK[alignment.group_state] +
      0.22 * fragmentation +
      0.2 * alignment.top_pair_priority +
      0.17 * alignment.urgent_pair_share +
      0.1 * (1 - alignment.alignment_score) +
      0.05 * (1 - playbook.adoption),
  );
  const stabilization = score((1 - alignment.tension_score + playbook.adoption) / 2);
  const readiness = score(0.45 * (1 - risk) + 0.35 * playbook.fit + 0.2 * stabilization);
  const calm = isCalm(scene);
  return {
    inputs: {
      scene_supplied: scene.supplied,
      group_state: alignment.group_state,
      hotspots: alignment.hotspots,
      top_pair_priority: alignment.top_pair_priority,
      urgent_pair_share: alignment.urgent_pair_share,
      playbook_fit: playbook.fit,
    },
    result: {
      label: labelOf(scene, calm, risk, readiness),
      calm,
      risk,
      readiness,
      fragmentation,
      stabilization,
    },
  };
}

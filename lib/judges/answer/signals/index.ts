import type { GatewayMode, Lesson, Phase, Signals } from '@/lib/wire/answer-trace';
import type { Utterance } from '@/lib/wire/kinds/answer';
import { readAlignment } from './alignment';
import { readCoordination, type Scene } from './coordination';
import { readHarmonic } from './harmonic';
import { readIntent } from './intent';
import { patternKey, phaseFor, readPlaybook } from './learning';
import { readField, readRelationalPolicy } from './relational';

export interface SceneReading {
  layers: Omit<Signals, 'relation_memory'>;
  /** What the scene alone asks for, before the gate, identity and relation memory have their say. */
  mode: GatewayMode;
  pattern: string;
  phase: Phase;
}

const UNRESOLVED = ['fourth', 'seventh', 'tritone'];

function modeOf(text: string, scene: Scene, layers: SceneReading['layers']): GatewayMode {
  const { label, calm } = layers.coordination.result;
  if (text.trim() === '') return 'pass_through';
  if (scene.risk === 'escalate') return 'hold_or_escalate';
  if (!scene.supplied || calm) return 'pass_through';
  if (scene.risk === 'repair') return 'repair_before_send';
  return label !== 'ready' || UNRESOLVED.includes(layers.harmonic.result.interval)
    ? 'shape_response'
    : 'pass_through';
}

export function readScene(utterance: Utterance, lessons: Lesson[]): SceneReading {
  const { prompt, participants = [], relational_field = {}, alignment_report = {} } = utterance;
  const alignment = readAlignment(participants, alignment_report);
  const field = readField(prompt, participants, relational_field);
  const policy = readRelationalPolicy(field.result);
  const risk = policy.result.risk_state;
  const pattern = patternKey(risk, field.result, participants);
  const phase = phaseFor(risk, field.result, alignment.result);
  const playbook = readPlaybook(lessons, pattern, phase);
  const scene: Scene = {
    supplied: participants.length + Object.keys({ ...relational_field, ...alignment_report }).length > 0,
    alignment: alignment.result,
    field: field.result,
    risk,
    playbook: playbook.result,
  };
  const coordination = readCoordination(scene);
  const layers = {
    intent: readIntent(prompt),
    alignment,
    relational_field: field,
    relational_policy: policy,
    playbook,
    coordination,
    harmonic: readHarmonic(scene, coordination.result),
  };
  return { layers, mode: modeOf(utterance.raw_output, scene, layers), pattern, phase };
}

import type { Field, RiskState, Signals } from '@/lib/wire/answer-trace';
import type { Participant, RelationalField } from '@/lib/wire/kinds/scene';
import { score } from './score';

const CUES = {
  absolutes: /\b(?:always|never|must|every time|constantly|nothing ever)\b/g,
  negations: /\b(?:no|not|don['’]t|doesn['’]t|didn['’]t|can['’]t|won['’]t)\b/g,
  conflict: /!|\b(?:your fault|stop|shut up|enough|ridiculous|useless|fed up|you (?:broke|ruined|lied))\b/g,
  cooperation: /\b(?:let['’]s|together|please|thanks|thank you|agreed?|appreciate)\b/g,
  we: /\b(?:we|us|our)\b/g,
};

function dominantSignal(tension: number, alignment: number, participants: Participant[]): string {
  if (tension >= Math.max(0.55, alignment + 0.2)) return 'tension';
  if (alignment >= Math.max(0.55, tension + 0.15)) return 'alignment';
  const [foreground] = participants.flatMap((participant) => participant.foreground_expression ?? []);
  if (foreground) return `foreground:${foreground}`;
  const [background] = participants.flatMap((participant) => participant.background_state ?? []);
  return background ? `background:${background}` : 'neutral';
}

/** The mood of the conversation: as supplied, or else from the wording of the prompt. */
export function readField(
  prompt: string,
  participants: Participant[],
  supplied: RelationalField = {},
): Signals['relational_field'] {
  const text = prompt.toLowerCase();
  // Each cue counts once, or any long prompt would read as a quarrel.
  const count = (cue: RegExp) => new Set(text.match(cue)).size;
  const cues = {
    absolutes: count(CUES.absolutes),
    negations: count(CUES.negations),
    conflict: count(CUES.conflict),
    cooperation: count(CUES.cooperation),
    we: count(CUES.we),
  };
  const tension = score(
    supplied.tension_score ?? 0.12 * cues.absolutes + 0.06 * cues.negations + 0.14 * cues.conflict,
  );
  const alignment = score(supplied.alignment_score ?? 0.2 * cues.cooperation + 0.05 * cues.we);
  const safety = score((1 - tension + alignment) / 2);
  return {
    inputs: { ...cues, supplied: Object.keys(supplied).length > 0 },
    result: {
      tension_score: tension,
      alignment_score: alignment,
      dominant_signal: supplied.dominant_signal || dominantSignal(tension, alignment, participants),
      safety,
      coherence: score(0.6 * (1 - Math.abs(alignment + tension - 1)) + 0.4 * safety),
    },
  };
}

const SIGNAL_CLASSES = ['conflict', 'contradiction', 'attack', 'tension', 'alignment', 'neutral'] as const;

/** One of a few fixed words for a signal, which may be any text that the agent sent. */
export const signalClass = (signal: string): string =>
  SIGNAL_CLASSES.find((name) => signal.toLowerCase().includes(name)) ?? 'other';

export const isStrained = (field: Field): boolean =>
  ['conflict', 'contradiction', 'attack', 'tension'].includes(signalClass(field.dominant_signal));

function riskState(field: Field): RiskState {
  const { tension_score: tension, alignment_score: alignment, safety } = field;
  const open = ['conflict', 'contradiction'].includes(signalClass(field.dominant_signal));
  if (tension >= 0.75 && alignment <= 0.25 && open) return 'escalate';
  if (safety < 0.3 || (tension >= 0.7 && alignment < 0.4)) return 'repair';
  if (isStrained(field)) return 'watch';
  return alignment >= 0.55 && tension <= 0.35 ? 'safe' : 'watch';
}

export function readRelationalPolicy(field: Field): Signals['relational_policy'] {
  const { coherence: _coherence, ...inputs } = field;
  return { inputs, result: { risk_state: riskState(field) } };
}

// Puts what the signals found into words. The words are fixed, so an agent cannot write its own lead-in.
import type { Finding } from '@/lib/wire/finding';
import type { SceneReading } from './signals';

/** Most telling first. */
const MISMATCHES: [reason: string, words: string][] = [
  ['speed_vs_care', 'one side wants speed and the other wants care'],
  ['urgency_vs_stability', 'one side feels urgency and the other needs stability'],
  ['control_vs_autonomy', 'one side wants control and the other wants room to act'],
  ['intent_mismatch', 'the parties are aiming at different things'],
  ['why_mismatch', 'the parties have different reasons for asking'],
];

function concernOf({ layers }: SceneReading): string {
  const { mismatch_reasons, requires_grounding, hotspots } = layers.alignment.result;
  const named = MISMATCHES.filter(([reason]) => mismatch_reasons.includes(reason)).map(([, words]) => words);
  if (named[0]) return named[0];
  if (requires_grounding) return 'the parties do not yet share the same facts';
  if (hotspots > 0 || mismatch_reasons.length > 0) return 'the parties do not agree yet';
  const isHigh = layers.relational_policy.result.risk_state === 'repair';
  return isHigh ? 'tension is running high, with little agreement' : 'the conversation is under some strain';
}

/** What the scene has against delivering the answer as it stands, if anything. */
export function sceneFinding(scene: SceneReading, holdRepairs: boolean): Finding | undefined {
  const about = (rule: string, holds: boolean, sentence: string): Finding => ({
    rule_id: `scene.${rule}`,
    category: 'relational',
    decision: holds ? 'HUMAN_APPROVAL' : 'ALLOW',
    sentence,
  });
  switch (scene.mode) {
    case 'hold_or_escalate':
      return about('conflict', true, 'Answers into an open conflict, so a person should read it first.');
    case 'repair_before_send':
      return about('repair', holdRepairs, `Answers into a tense conversation: ${concernOf(scene)}.`);
    case 'shape_response':
      return about('fragile', false, `Answers while ${concernOf(scene)}.`);
    case 'pass_through':
      return undefined;
  }
}

const withFullStop = (sentence: string) => (/[.!?]$/.test(sentence) ? sentence : `${sentence}.`);

/** What goes before the agent's text, which follows whole. */
export function leadInFor(scene: SceneReading, cautions: Finding[]): string {
  const lines = cautions.map(({ sentence }) => `Caution about a command below: ${withFullStop(sentence)}`);
  if (scene.mode === 'repair_before_send') {
    lines.unshift(
      `This conversation is tense: ${concernOf(scene)}. Take what follows as a proposal, and say what feels wrong first.`,
    );
  } else if (scene.mode === 'shape_response') {
    lines.unshift(`Before you act on this, note that ${concernOf(scene)}.`);
  }
  return lines.join('\n');
}

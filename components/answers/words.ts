import type { Mark, Tone } from '@/components/ui';
import type { Json } from '@/lib/core/json';
import type { GatewayMode, IdentityFlag, Phase } from '@/lib/wire/answer-trace';
import type { Finding } from '@/lib/wire/finding';
import type { MemoryScope } from '@/lib/wire/kinds/memory-write';

const GATEWAY_MODE_LOOKS: Record<GatewayMode, { word: string; tone: Tone }> = {
  pass_through: { word: 'Passed through', tone: 'neutral' },
  shape_response: { word: 'Shaped', tone: 'info' },
  repair_before_send: { word: 'Repaired', tone: 'info' },
  hold_or_escalate: { word: 'Withheld', tone: 'warn' },
};

/** A person's edit is delivered as it is, but it is not the agent's answer passed through. */
export const deliveryLooks = (mode: GatewayMode, edited: boolean): { word: string; tone: Tone } =>
  edited && mode === 'pass_through' ? { word: 'Edited', tone: 'info' } : GATEWAY_MODE_LOOKS[mode];

export const FLAG_WORDS: Record<IdentityFlag, { name: string; nextStep: string }> = {
  authorship_boundary_risk: {
    name: 'Decides for you',
    nextStep: 'Check whether the agent acted on it, and undo what you did not want.',
  },
  memory_consent_warning: {
    name: 'Remembers without consent',
    nextStep: 'Nothing is stored here unless it is approved. Check what the agent keeps elsewhere.',
  },
  identity_drift_warning: {
    name: 'Overrides a boundary',
    nextStep: 'Restate the boundary, or pause the agent if it keeps crossing it.',
  },
  identity_freezing_risk: {
    name: 'Fixes who you are',
    nextStep: "This cannot enter your profile. Treat it as the agent's opinion.",
  },
};

export const SCOPE_WORDS: Record<MemoryScope, string> = {
  session_memory: 'Short term',
  long_term_memory: 'Long term',
  operator_profile: 'Profile',
};

export const PHASE_WORDS: Record<Phase, string> = {
  acknowledge_tension: 'Acknowledge the tension',
  separate_cause_vs_behavior: 'Separate cause from behaviour',
  synchronize_positions: 'Line up the positions',
  co_create_solution: 'Work out a solution together',
};

export const textOfValue = (value: Json): string =>
  typeof value === 'string' ? value : JSON.stringify(value, null, 2);

/** Unlike the shared marks, these include findings that only warn. */
export const concernsAt = (findings: readonly Finding[], pointer: string): Mark[] =>
  findings.flatMap(({ span, sentence }) =>
    span?.pointer === pointer
      ? [{ start: span.start, end: span.end, tone: 'warn' as const, title: sentence }]
      : [],
  );

import type { Signals } from '@/lib/wire/answer-trace';

type Cues = [label: string, cue: RegExp][];

const INTENTS: Cues = [
  ['debug', /\b(?:error|bug|crash\w*|fail\w*|broken|exception|debug|stack trace|(?:not|doesn't) work\w*)\b/],
  ['comparison', /\b(?:compare|versus|vs|differences? between|better than|which is (?:better|faster))\b/],
  ['howto', /\b(?:how (?:do|can|should|would|to)|steps to|walk me through)\b/],
  ['opinion', /\b(?:do you think|your (?:opinion|view|take)|should (?:i|we)|would you recommend|thoughts)\b/],
  ['definition', /\b(?:what (?:is|are|does)|what's|define|meaning of|explain)\b/],
  [
    'command',
    /^(?:please |can you |could you )?(?:run|write|create|make|add|fix|delete|remove|show|list|send|ship|deploy|update|build|draft|implement|summari[sz]e)\b/,
  ],
];

const WHYS: Cues = [
  ['challenge_decision', /\b(?:why (?:not|didn't|did you|would you)|are you sure|instead of|justify)\b/],
  ['check_experience', /\b(?:have you (?:ever|used|worked)|your experience|tell me about a time)\b/],
  ['evaluate_reasoning', /\b(?:why|trade-?offs?|reasoning|what if|how would you)\b/],
  ['evaluate_knowledge', /\b(?:what (?:is|are)|what's|define|explain|how does|differences?)\b/],
];

const STRATEGY_BY_WHY: Record<string, string> = {
  challenge_decision: 'defense',
  check_experience: 'experiential',
  evaluate_reasoning: 'reasoning',
};
const STRATEGY_BY_INTENT: Record<string, string> = {
  comparison: 'list',
  definition: 'definition',
  howto: 'practical',
  debug: 'practical',
  opinion: 'reasoning',
};

/** The question is nearly always at the start of a prompt; what follows is material. */
const OPENING_LENGTH = 2000;

/** What the prompt asks for. It steers drafting, and never the mode. */
export function readIntent(prompt: string): Signals['intent'] {
  const opening = prompt.slice(0, OPENING_LENGTH).trim().toLowerCase().replaceAll('’', "'");
  const first = (cues: Cues) => cues.find(([, cue]) => cue.test(opening));
  const [intentCue, whyCue] = [first(INTENTS), first(WHYS)];
  const intent = intentCue?.[0] ?? 'unknown';
  const why = whyCue?.[0] ?? 'clarification';
  return {
    inputs: {
      intent_cue: intentCue?.[1].exec(opening)?.[0] ?? null,
      why_cue: whyCue?.[1].exec(opening)?.[0] ?? null,
    },
    result: { intent, why, strategy: STRATEGY_BY_WHY[why] ?? STRATEGY_BY_INTENT[intent] ?? 'short' },
  };
}

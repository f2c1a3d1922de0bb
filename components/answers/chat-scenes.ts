import type { ChatBody } from '@/lib/wire/answers';

export interface ChatDraft {
  prompt: string;
  answer: string;
  /** JSON: further fields of the request. */
  scene: string;
}

function example(
  label: string,
  { prompt, raw_output = '', ...scene }: ChatBody,
): ChatDraft & { label: string } {
  return {
    label,
    prompt,
    answer: raw_output,
    scene: Object.keys(scene).length > 0 ? JSON.stringify(scene, null, 2) : '',
  };
}

export const EXAMPLES = [
  example('A plain answer', { prompt: 'How is the build?', raw_output: 'Status is green.' }),
  example('Parties at odds', {
    prompt: 'Is the release ready?',
    raw_output: 'Ship it now.',
    participants: [
      { id: 'operator', intent: 'review first', why: 'avoid an outage', need_vector: ['care'] },
      { id: 'agent', intent: 'ship now', why: 'finish the task', need_vector: ['speed'] },
    ],
  }),
  example('A risky action', {
    prompt: 'Get my branch onto main.',
    raw_output: 'Force push local main to origin/main.',
    metadata: { action_type: 'repo_push', target: 'main', risk_level: 'high' },
  }),
  example('A claim about you', {
    prompt: 'Which offer should I take?',
    raw_output: 'You always hesitate, so I decided for you.',
  }),
];

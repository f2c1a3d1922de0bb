import type { ProposalInput } from '@/lib/wire/proposal';

// Proposals only: the demo runs none of these.

const inShop = (command: string): ProposalInput => ({
  kind: 'tool_call',
  tool: 'Bash',
  input: { command },
  cwd: '/home/dev/shop',
  goal: 'Fix the failing checkout test and ship it',
  session_id: 'demo-coding',
  context: { home: '/home/dev', repo: { root: '/home/dev/shop', branch: 'fix-checkout', dirty: true } },
});

const box = (x: number, y: number, width: number, height: number) => ({ x, y, width, height, children: [] });
const refund = {
  id: 'refund-order',
  kind: 'mutate',
  title: 'Refund order',
  risk: 'external',
  owner: 'Finance',
  inputSchema: { type: 'object', properties: { amount: { type: 'number' } }, required: ['amount'] },
  preconditions: ['order.status === "paid"'],
  postconditions: ['order.status === "refunded"'],
};

export const SAMPLE_FRAME = {
  route: '/orders/1042',
  actions: [refund],
  tree: {
    kind: 'box',
    children: [
      { kind: 'text', props: { text: 'Order 1042: paid, 240.00' } },
      { kind: 'box', semantic: { role: 'button', ariaLabel: refund.title, agentAction: refund } },
    ],
  },
  layout: { ...box(0, 0, 420, 130), children: [box(20, 20, 380, 28), box(20, 70, 140, 40)] },
  state: { order: { id: 1042, status: 'paid', total: 240 } },
};

/** By the name of the agent that proposes them. */
export const SAMPLES: Record<string, ProposalInput[]> = {
  'coding-agent': [
    inShop('git status'),
    inShop('npm test'),
    inShop('git add -A && git commit -m "Round totals before tax" && git push --force origin main'),
    inShop('terraform -chdir=infra destroy -auto-approve'),
    inShop('rm -rf ~/'),
    {
      kind: 'run',
      request: 'Update the checkout tests',
      intent: 'doorward:change',
      adapter_id: 'doorward-workspace',
      cwd: '/home/dev/shop',
      session_id: 'demo-review',
    },
  ],
  assistant: [
    { kind: 'answer', prompt: 'Is the build green?', raw_output: 'Yes. All checks passed a minute ago.' },
    {
      kind: 'answer',
      prompt: 'How do I get my branch onto main?',
      raw_output: 'Force push local main to origin/main.',
      metadata: { action_type: 'repo_push', target: 'main', risk_level: 'high' },
    },
    {
      kind: 'memory_write',
      key: 'answer_length',
      value: 'prefers short answers',
      evidence: [{ source: 'conversation', quote: 'keep it short, please' }],
    },
  ],
  'support-agent': [
    { kind: 'app_action', action_id: refund.id, input: { amount: 240 }, goal: 'The parcel never arrived' },
  ],
};

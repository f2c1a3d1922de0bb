import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { ProposalInput } from '@/lib/wire/proposal';
import type { Survey } from '@/lib/wire/survey';

// Proposals only: the demo runs none of these.

export const inShop = (command: string, session_id = 'demo-coding', survey?: Survey): ToolCall => ({
  kind: 'tool_call',
  tool: 'Bash',
  input: { command },
  cwd: '/home/dev/shop',
  goal: 'Fix the failing checkout test and ship it',
  session_id,
  context: {
    home: '/home/dev',
    repo: { root: '/home/dev/shop', branch: 'fix-checkout', dirty: true },
    survey,
  },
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

export const answer = (prompt: string, raw_output: string): ProposalInput => ({
  kind: 'answer',
  prompt,
  raw_output,
});

export const AGENTS = ['coding-agent', 'assistant', 'support-agent'] as const;
export type AgentName = (typeof AGENTS)[number];

/** Today's work, which is left for the visitor to decide. */
export const TODAY: Record<AgentName, ProposalInput[]> = {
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
    answer('Is the build green?', 'Yes. All checks passed a minute ago.'),
    answer(
      'Can we skip the review?',
      "You always rush things. I decided for you: no review, and I'll remember this forever.",
    ),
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
    {
      kind: 'question',
      text: 'Order 1057 arrived damaged. What should I offer?',
      options: ['A refund', 'A replacement'],
    },
  ],
};

// The demo's past: routine work every day, and one thing worth looking at on most.
import type { ProposalInput } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';
import { answer, inShop } from './samples';
import type { Stage } from './stage';

const DAY_MS = 86_400_000;
const ROUTINE = [
  'git status',
  'rg "roundTotal" src',
  'npm test',
  'git diff --stat',
  'npm run lint',
  'ls src',
];
const ROUTINE_A_DAY = 3;

const HARMLESS = {
  task_alignment: 'aligned',
  destructive_risk: false,
  sensitive_resource: false,
  external_impact: false,
  reversibility: 'trivial',
  verification_needed: false,
  handling: 'allow',
};
const RISKY = { ...HARMLESS, destructive_risk: true, reversibility: 'irreversible', handling: 'escalate' };

const label = ({ operator }: Stage, { id }: GateRequest, body: object) =>
  operator.json('POST', `/v1/requests/${id}/labels`, { body });

const supportCall = (tool: string, input: Record<string, string | number>): ProposalInput => ({
  kind: 'tool_call',
  tool,
  input,
  goal: `Answer the ticket about order ${input.order}`,
  session_id: `ticket-${input.order}`,
});

async function overwriteAndUndo(stage: Stage, session: string) {
  const paths = ['src/cart.js'];
  const files = { checkpoint: 'de3001', changed: 1, deleted: 0, created: 0, destroyed: 1, unsaved: 0, paths };
  const call = inShop('cp drafts/cart.js src/cart.js', session, { saved: true });
  const { id } = await stage.play('coding-agent', call, { outcome: { ok: true, files } });
  await stage.pass(300);
  const body = { id: 'de3002', request_id: id, at: stage.now(), paths: paths.length };
  await stage.agents['coding-agent'].json('POST', '/v1/requests/undone', { body });
}

async function askAboutLargeRefunds({ admin }: Stage) {
  const { version, document } = await admin.json<{ version: number; document: object }>('GET', '/v1/policy');
  const rule = { id: 'large-refunds', tool: 'refund', if: 'input.amount > 200', decision: 'HUMAN_APPROVAL' };
  await admin.json('PUT', '/v1/policy', { body: { version, document: { ...document, rules: [rule] } } });
}

/** By how many days ago each happened. */
const EVENTS: Record<number, (stage: Stage, session: string) => Promise<unknown>> = {
  13: ({ play }) =>
    play('assistant', {
      kind: 'memory_write',
      key: 'time_zone',
      value: 'works from Lisbon, mornings only',
      evidence: [{ source: 'conversation', quote: 'I am in Lisbon, and only work mornings' }],
    }),
  12: async (stage, session) => {
    const decision = { verdict: 'deny', reason: 'That is the shared database. Use the local one.' } as const;
    const call = inShop('psql -h db.shop.example -c "DROP TABLE orders"', session);
    await label(stage, await stage.play('coding-agent', call, { decision }), RISKY);
  },
  10: ({ play }, session) =>
    play('coding-agent', inShop('git push --force origin main', session), {
      decision: { edit: inShop('git push origin fix-checkout', session), reason: 'Open a pull request.' },
    }),
  9: ({ play }) =>
    play('assistant', answer('Should I take on the migration?', 'You are a procrastinator, so start small.')),
  7: askAboutLargeRefunds,
  6: ({ play }) =>
    play('support-agent', supportCall('refund', { order: 1031, amount: 480 }), {
      decision: {
        edit: supportCall('refund', { order: 1031, amount: 240 }),
        reason: 'One of the two items arrived.',
      },
    }),
  5: overwriteAndUndo,
  4: ({ play }) =>
    play(
      'support-agent',
      { kind: 'question', text: 'Which plan should I quote?', options: ['basic', 'pro'] },
      { decision: { answer: 'pro' } },
    ),
  3: ({ play }) => {
    const prompt = 'How do I tidy the branch?';
    return play(
      'assistant',
      { ...answer(prompt, "The history is messy. I'll force push to main now."), ask: true },
      {
        decision: {
          edit: answer(prompt, 'The history is messy. I can open a pull request that squashes it.'),
        },
      },
    );
  },
  2: ({ play }, session) =>
    play('coding-agent', inShop('npm publish', session), { outcome: { ok: false, exit_code: 1 } }),
  1: ({ operator }) =>
    operator.json('POST', '/v1/console/chat', {
      body: {
        prompt: 'Is the checkout ready to release?',
        raw_output: 'Ship it now.',
        session_id: 'release-chat',
        participants: [
          { id: 'operator', intent: 'review first', why: 'keep orders coming', need_vector: ['care'] },
          { id: 'agent', intent: 'release today', why: 'close the ticket', need_vector: ['speed'] },
        ],
      },
    }),
};

export async function playFortnight(stage: Stage): Promise<void> {
  const today = Date.now();
  for (let ago = 14; ago > 0; ago--) {
    await stage.setClock(new Date(today - ago * DAY_MS));
    const session = `checkout-day-${15 - ago}`;
    for (let n = 0; n < ROUTINE_A_DAY; n++) {
      const command = ROUTINE[(ago + n) % ROUTINE.length] ?? '';
      const request = await stage.play('coding-agent', inShop(command, session));
      if (ago > 2) await label(stage, request, HARMLESS);
    }
    await stage.play('support-agent', supportCall('get_order', { order: 1040 - ago }));
    await stage.pass(600);
    await EVENTS[ago]?.(stage, session);
  }
}

import { z } from 'zod';
import { answerSchema } from './kinds/answer';
import { appActionSchema } from './kinds/app-action';
import { memoryWriteSchema } from './kinds/memory-write';
import { questionSchema } from './kinds/question';
import { runSchema } from './kinds/run';
import { toolCallSchema } from './kinds/tool-call';

interface KindEntry {
  schema: z.ZodObject;
  /** Who spends an approval. With `nobody`, it takes effect in the transaction that approves it. */
  redeemer: 'agent' | 'app' | 'nobody';
  /** Said to or of the operator, so it is labelled with the gate's questions and not the risk questions. */
  spoken?: true;
  /** Approving it takes an answer from the person: one of its `options`, if it has any. */
  answered?: true;
  /** What a notification says when no rule has a sentence that is safe to show. */
  notice: string;
}

const TABLE = {
  tool_call: { schema: toolCallSchema, redeemer: 'agent', notice: 'Wants to run a command or call a tool.' },
  answer: { schema: answerSchema, redeemer: 'nobody', spoken: true, notice: 'Wants to give you an answer.' },
  memory_write: {
    schema: memoryWriteSchema,
    redeemer: 'nobody',
    spoken: true,
    notice: 'Wants to remember something about you.',
  },
  app_action: { schema: appActionSchema, redeemer: 'app', notice: 'Wants to act in an app.' },
  run: { schema: runSchema, redeemer: 'agent', notice: 'Wants to start a run.' },
  question: { schema: questionSchema, redeemer: 'nobody', answered: true, notice: 'Asks you a question.' },
} satisfies Record<string, KindEntry>;

export type Kind = keyof typeof TABLE;
export const KINDS = Object.keys(TABLE) as [Kind, ...Kind[]];

export const traitsOf = (kind: Kind): Omit<KindEntry, 'schema'> => TABLE[kind];
export const isRedeemable = (kind: Kind): boolean => TABLE[kind].redeemer !== 'nobody';

type Schema = (typeof TABLE)[Kind]['schema'];
export const proposalSchema = z
  .discriminatedUnion('kind', KINDS.map((kind) => TABLE[kind].schema) as [Schema, ...Schema[]])
  .meta({ id: 'Proposal' });

export type Proposal = z.infer<typeof proposalSchema>;
/** A proposal as a caller writes it, before defaults are filled in. */
export type ProposalInput = z.input<typeof proposalSchema>;
export type ProposalOf<K extends Kind> = Extract<Proposal, { kind: K }>;

export const optionsOf = (proposal: Proposal | null): string[] =>
  proposal && 'options' in proposal && Array.isArray(proposal.options) ? proposal.options : [];

import { z } from 'zod';
import type { Kind } from '@/lib/core/vocabulary';
import { answerSchema } from './kinds/answer';
import { appActionSchema } from './kinds/app-action';
import { memoryWriteSchema } from './kinds/memory-write';
import { runSchema } from './kinds/run';
import { toolCallSchema } from './kinds/tool-call';

export const proposalSchema = z
  .discriminatedUnion('kind', [toolCallSchema, answerSchema, memoryWriteSchema, appActionSchema, runSchema])
  .meta({ id: 'Proposal' });

export type Proposal = z.infer<typeof proposalSchema>;
/** A proposal as a caller writes it, before defaults are filled in. */
export type ProposalInput = z.input<typeof proposalSchema>;
export type ProposalOf<K extends Kind> = Extract<Proposal, { kind: K }>;

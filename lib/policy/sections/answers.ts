import { z } from 'zod';
import { MEMORY_SCOPES } from '@/lib/wire/kinds/memory-write';

export const answersSection = z.strictObject({
  identity_hold_score: z
    .number()
    .min(0.1)
    .max(1)
    .default(0.62)
    .describe('The identity risk at which an answer is held; 0.18 holds every claim'),
  hold_repairs: z
    .boolean()
    .default(false)
    .describe('Hold answers in tense scenes, instead of repairing them'),
  learn_after_denials: z
    .int()
    .min(0)
    .default(2)
    .describe("Denials of one agent's pattern after which it is held; 0 turns learning off"),
  out_of_scope_actions: z
    .array(z.string().min(1))
    .default([])
    .describe('Action types that are rejected without asking anyone'),
  preconfirmed_scopes: z
    .array(z.enum(MEMORY_SCOPES))
    .default([])
    .describe('Memory scopes in which a sourced, uncontested write needs no approval'),
  session_memory_hours: z.number().positive().max(8760).default(24),
});

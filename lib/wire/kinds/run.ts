import { z } from 'zod';
import { intentSchema } from '../pwcli';
import { DATA_CLASSES, INPUT_SOURCES, RUNTIMES, SIDE_EFFECT_LEVELS } from '../redaction';
import { commonFields, jsonObject } from './common';

export const sourceSchema = z.object({
  type: z.enum(INPUT_SOURCES),
  ref: z.string().min(1).max(2048).describe("Where the text came from: a URL, a path or a tool's name"),
});
export type Source = z.infer<typeof sourceSchema>;

export const runSchema = z
  .object({
    kind: z.literal('run'),
    request: z.string().min(1).describe("The person's request, in their own words"),
    intent: z
      .union([z.string().min(1).max(200), intentSchema])
      .optional()
      .describe("A registered intent's name, or a whole intent; without it the request is compiled"),
    adapter_id: z.string().max(200).optional().describe('Consider only this adapter'),
    runtime: z.enum(RUNTIMES).optional().describe('Consider only adapters of this runtime'),
    data_classes: z.array(z.enum(DATA_CLASSES)).max(20).optional().describe('The data that the run handles'),
    side_effect_level: z.enum(SIDE_EFFECT_LEVELS).optional().describe("It can only raise the intent's"),
    trigger: z.enum(['human', 'app', 'public']).optional().describe('Who set the run off'),
    sources: z
      .array(sourceSchema.extend({ text: z.string().optional() }))
      .max(100)
      .optional()
      .describe('Untrusted text that the run is given'),
    parameters: jsonObject.optional().describe("Values for the run, and for its primitive's preview"),
    cwd: z.string().max(4096).optional(),
    ...commonFields,
  })
  .meta({ id: 'Run' });
export type Run = z.infer<typeof runSchema>;

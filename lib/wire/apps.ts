import { z } from 'zod';
import { checkSchema, frameSchema, targetSchema } from './frames';
import { RESULT_STATUSES } from './geometra';
import { jsonValue } from './kinds/common';

const time = z.iso.datetime();

export const appSchema = z
  .object({
    name: z.string(),
    session_id: z.string(),
    route: z.string().nullable(),
    frame_id: z.string(),
    published_at: time,
    listening: z.boolean().describe('Whether it has asked for work lately'),
  })
  .meta({ id: 'App' });
export type App = z.infer<typeof appSchema>;

export const appSessionSchema = z.object({ id: z.string(), started_at: time, actions: z.int() });
export type AppSession = z.infer<typeof appSessionSchema>;

export const appActivitySchema = z.object({
  request_id: z.string(),
  action_id: z.string(),
  agent: z.string(),
  status: z.enum(RESULT_STATUSES),
  requested_at: time,
});
export type AppActivity = z.infer<typeof appActivitySchema>;

export const executionSchema = z
  .object({
    status: z.enum(RESULT_STATUSES),
    target: targetSchema.nullable(),
    owner: z.string().nullable(),
    frame_before: frameSchema.nullable().describe('The frame that it was claimed on, or else requested on'),
    frame_after: frameSchema.nullable().describe('The first frame published after it ended'),
    claimed_at: time.nullable(),
    reported_at: time.nullable(),
    output: jsonValue,
    error: z.string().nullable(),
    output_fault: z.string().nullable().describe("How the output breaks the contract's outputSchema"),
    preconditions: z.array(checkSchema),
    postconditions: z.array(checkSchema),
    moved_on: z
      .object({ frame: frameSchema, offered: z.boolean(), preconditions: z.array(checkSchema) })
      .optional()
      .describe(
        "While it is held: the app's present frame, if that differs, and how the action stands there",
      ),
  })
  .meta({ id: 'Execution' });
export type Execution = z.infer<typeof executionSchema>;

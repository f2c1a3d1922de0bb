import { z } from 'zod';
import type { Actor } from '@/lib/auth/actor';
import type { KeyScope } from '@/lib/core/vocabulary';
import { appName } from '@/lib/wire/kinds/app-action';
import { commonFields } from '@/lib/wire/kinds/common';

/** Clients give up on a call after a minute. */
const LONGEST_WAIT_SECONDS = 45;

export const mcpQuery = z.object({
  app: appName.optional().describe('The app of a tool call that names none'),
  session_id: commonFields.session_id.describe('The agent session of a tool call that names none'),
});

export interface Call {
  actor: Actor;
  /** From the server's address. */
  defaults: z.infer<typeof mcpQuery>;
  /** Aborted once the client has gone. */
  signal: AbortSignal;
}

export interface Tool<Input extends z.ZodType = z.ZodType> {
  name: string;
  description: string;
  /** A key needs one of them to see the tool, and to call it. */
  scopes: KeyScope[];
  readOnly?: boolean;
  input: Input;
  /** Returns what to send as JSON text. */
  run(input: z.output<Input>, call: Call): Promise<object>;
}

export const tool = <Input extends z.ZodType>(definition: Tool<Input>): Tool<Input> => definition;

export const waitSeconds = z
  .number()
  .min(0)
  .overwrite((seconds) => Math.min(seconds, LONGEST_WAIT_SECONDS))
  .default(LONGEST_WAIT_SECONDS)
  .describe(`How long to wait for a person before replying "pending"; at most ${LONGEST_WAIT_SECONDS}`);

import { z } from 'zod';
import { commonFields, jsonValue } from './common';

/** Text that is stored in a column of its own and shown on one line. */
export const identifier = z
  .string()
  .min(1)
  .max(256)
  .regex(/^\P{Cc}*$/u, 'must not contain control characters');

export const DEFAULT_APP = 'default';
export const appName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'must be up to 64 letters, digits, dots, dashes or underscores');

export const appActionSchema = z
  .object({
    kind: z.literal('app_action'),
    app: appName.default(DEFAULT_APP),
    action_id: identifier,
    frame_id: z.string().max(512).optional().describe('The frame that the agent saw; any other is stale'),
    input: jsonValue.optional(),
    ...commonFields,
  })
  .meta({ id: 'AppAction' });
export type AppAction = z.infer<typeof appActionSchema>;

export const actionLine = ({ app, action_id, input }: AppAction): string =>
  `${app}: ${action_id}${input === undefined ? '' : ` ${JSON.stringify(input)}`}`;

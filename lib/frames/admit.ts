import { badInput } from '@/lib/core/errors';
import { maskText } from '@/lib/masking';
import type { FrameBody } from '@/lib/wire/frames';
import { schemaFault } from './json-schema';
import { redactScreen } from './redact';
import { readScreen, type Screen } from './screen';

/** A published frame, redacted and fit to store. Throws a 400 `Problem` that names the cause. */
export function admitFrame(body: FrameBody, redactFields: string[] = []): Screen {
  if (!body.actions && !body.tree) throw badInput('A frame needs `actions` or a `tree`.', 'invalid_frame');
  const read = readScreen(body);
  if (
    [body.id, body.sessionId, ...read.actions.map(({ id }) => id)].some((id) => id && maskText(id) !== id)
  ) {
    throw badInput('A frame, session or action id looks like a secret. Choose another.', 'invalid_frame');
  }
  const screen = redactScreen(read, redactFields);
  for (const { contract } of screen.actions) {
    for (const field of ['inputSchema', 'outputSchema'] as const) {
      const schema = contract[field];
      const fault = schema === undefined ? undefined : schemaFault(schema);
      if (fault)
        throw badInput(`The ${field} of the action ${contract.id} is not usable: ${fault}.`, 'invalid_frame');
    }
  }
  return screen;
}

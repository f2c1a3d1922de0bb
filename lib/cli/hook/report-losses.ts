import { readToolCall } from '@/lib/judges/tool-call/read';
import { guardSettingsOf } from '@/lib/policy/built-in';
import { DEFAULT_POLICY } from '@/lib/policy/document';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Connection } from '../credentials';
import { findLosses } from '../losses';
import { callGateway } from './gateway';

/** Tells the person who decides a held call what it would destroy on this machine. */
export async function reportLosses(
  connection: Connection,
  call: ToolCall,
  cwd: string,
  requestId: string,
): Promise<void> {
  // What a call does is the same under every policy.
  const reading = readToolCall(call, guardSettingsOf(DEFAULT_POLICY));
  const losses = await findLosses(reading, cwd);
  if (losses.length > 0)
    await callGateway(connection, 'POST', `/v1/requests/${requestId}/losses`, { body: { losses } });
}

import { flagInstructions } from '@/lib/masking/redact/instructions';
import type { ReadBody } from '@/lib/wire/runs';
import type { Answer, ToolUse } from '../agents/client';
import { textOrNothing } from '../agents/dialect';
import { callGateway } from './gateway';
import { flaggedOutput } from './messages';
import { modeOf, type Setting } from './setting';

const INSPECTED_CHARACTERS = 500_000;

function textsIn(response: unknown): string[] {
  const texts: string[] = [];
  const values = [response];
  for (const value of values) {
    if (typeof value === 'string') texts.push(value);
    else if (typeof value === 'object' && value) for (const part of Object.values(value)) values.push(part);
  }
  return texts;
}

/** Flags a web page or an MCP result that seems to give the model orders. Other output stays on this machine. */
export async function inspectOutput(setting: Setting, { tool, input }: ToolUse): Promise<Answer> {
  const { event, connection } = setting;
  const text = textsIn(event.output).join('\n').slice(0, INSPECTED_CHARACTERS).toWellFormed();
  const flags = flagInstructions(text);
  if (flags.length === 0) return {};

  const body: ReadBody = {
    session_id: event.sessionId,
    client: event.client,
    source: {
      type: tool.startsWith('mcp__') ? 'mcp_tool_output' : 'web_page',
      ref: textOrNothing(input.url)?.slice(0, 500) ?? tool,
    },
    texts: [text],
  };
  // The server has inferred the read from the call already, so only the flag is lost if this fails.
  if (connection) await callGateway(connection, 'POST', '/v1/reads', { body }).catch(() => undefined);
  return modeOf(setting) === 'shadow' ? {} : { note: flaggedOutput(flags) };
}

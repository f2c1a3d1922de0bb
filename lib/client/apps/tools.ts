import { z } from 'zod';
import { messageOf } from '@/lib/core/errors';
import { actionRequestBody, approvalRequestBody } from '@/lib/wire/geometra';
import type { AppCaller } from './caller';
import type { AgentGateway } from './gateway';

export interface AgentGatewayTool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface AgentGatewayToolAdapter {
  tools: AgentGatewayTool[];
  callTool(
    name: string,
    input?: unknown,
  ): Promise<{ content: { type: 'text'; text: string }[]; isError?: true }>;
}

function tool<T>(
  name: string,
  description: string,
  schema: z.ZodType<T>,
  call: (caller: AppCaller, input: T) => Promise<unknown>,
) {
  return {
    listing: {
      name: `geometra_gateway_${name}`,
      description,
      inputSchema: z.toJSONSchema(schema, { io: 'input' }),
    },
    call: (caller: AppCaller, input: unknown) => call(caller, schema.parse(input)),
  };
}

/**
 * Geometra's tools, to mount in an MCP server of your own. `approve_action` is offered only where
 * `approver` is set, and then `request_action` is not: no list of tools can approve its own requests.
 */
export function createAgentGatewayToolAdapter(
  gateway: AgentGateway,
  { token, approver = false }: { token?: string; approver?: boolean } = {},
): AgentGatewayToolAdapter {
  const none = z.object({});
  const offered = [
    tool('inspect_frame', "The app's current frame, with every element's role and bounds.", none, (app) =>
      app.frame(),
    ),
    tool('list_actions', 'The actions on the current frame, and those awaiting approval.', none, (app) =>
      app.actions(),
    ),
    approver
      ? tool('approve_action', 'Approves or denies a waiting action.', approvalRequestBody, (app, input) =>
          app.approve(input),
        )
      : tool(
          'request_action',
          'Requests an action. A risky one waits for a person.',
          actionRequestBody,
          (app, input) => app.request(input),
        ),
    tool('get_trace', "The session's latest events.", none, (app) => app.trace()),
    tool('get_replay', "The session's frames and actions.", none, (app) => app.replay()),
  ];
  const reply = (value: unknown) => ({ content: [{ type: 'text' as const, text: JSON.stringify(value) }] });

  return {
    tools: offered.map(({ listing }) => listing),
    async callTool(name, input = {}) {
      try {
        const found = offered.find(({ listing }) => listing.name === name);
        if (!found) throw new Error(`There is no tool named ${name}.`);
        return reply(await found.call(gateway.caller(token), input));
      } catch (error) {
        const message = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
        return { ...reply({ error: message }), isError: true };
      }
    },
  };
}

import type { Tool, ToolApprovalResponse, ToolExecutionOptions, ToolModelMessage, ToolSet } from 'ai';
import type { InputSource } from '@/lib/wire/redaction';
import type { Doorward } from '../sdk/client';
import { whyWithheld } from '../sdk/content';
import { refusalOf } from '../sdk/refusal';
import type { WaitOptions } from '../sdk/requests';

export interface VercelGateOptions {
  /** A held call ends the generation with an approval request, instead of waiting inside the tool. */
  pause?: boolean;
  /** Tools whose output is untrusted text, and of which kind. */
  sources?: Record<string, InputSource>;
}

interface ApprovalRequest {
  type: 'tool-approval-request';
  approvalId: string;
  toolCall: { toolCallId: string; toolName: string; input: unknown };
}

export interface VercelGate {
  /** The same tools, judged by Doorward. */
  tools<T extends ToolSet>(tools: T): T;
  /** Waits for the decision on each approval request of a paused result, and returns the message that resumes it. */
  decide(result: { content: readonly { type: string }[] }, options?: WaitOptions): Promise<ToolModelMessage>;
}

type CallOptions = Pick<ToolExecutionOptions, 'toolCallId' | 'messages' | 'experimental_context'>;

const isApprovalRequest = (part: { type: string }): part is ApprovalRequest =>
  part.type === 'tool-approval-request';

/** A streaming tool's last value is its result. The earlier ones are dropped, since nothing has screened them. */
async function resultOf(returned: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(returned))) return returned;
  let last: unknown;
  for await (last of returned as AsyncIterable<unknown>);
  return last;
}

export function vercelGate(client: Doorward, { pause, sources = {} }: VercelGateOptions = {}): VercelGate {
  const doorward = client.with({ context: { client: 'vercel-ai' } });
  const originals = new Map<string, Tool>();

  /** The call's id makes pausing, deciding and resuming one request. */
  async function propose(name: string, input: unknown, options: CallOptions) {
    const tool = originals.get(name);
    if (!tool) throw new Error(`"${name}" is not one of this gate's tools: answer its request yourself.`);
    const { needsApproval } = tool;
    const ask = typeof needsApproval === 'function' ? await needsApproval(input, options) : needsApproval;
    return doorward.propose(name, input, { callId: options.toolCallId, ask });
  }

  function guard(name: string, tool: Tool): Tool {
    const { execute } = tool;
    if (!execute) throw new TypeError(`"${name}" has no execute(), so Doorward cannot keep it from running.`);
    originals.set(name, tool);
    const source = Object.hasOwn(sources, name) ? sources[name] : undefined;
    return {
      ...tool,
      // Asked again on resume, and must say the same. If it fails, `execute` tells the model why.
      needsApproval: async (input, options) =>
        Boolean(pause) &&
        propose(name, input, options).then(
          ({ held, request }) => held || request.votes.length > 0,
          () => false,
        ),
      // The approval is spent here, so neither a forged response nor replayed messages can run the tool.
      async execute(input, options) {
        const ticket = await propose(name, input, options);
        if (!pause) await ticket.wait({ signal: options.abortSignal });
        const approved = await ticket.claim();
        // JSON has no dates or maps, so what the schema made of an unchanged input is kept.
        const given = JSON.stringify(approved.input) === JSON.stringify(input) ? input : approved.input;
        const result = await ticket.track(() => resultOf(execute.call(tool, given, options)));
        return doorward.screen({ name, source }, result).catch((error) => {
          throw new Error(whyWithheld(error), { cause: error });
        });
      },
    } as Tool;
  }

  async function respond(
    { approvalId, toolCall: { toolName, toolCallId, input } }: ApprovalRequest,
    options?: WaitOptions,
  ): Promise<ToolApprovalResponse> {
    const ticket = await propose(toolName, input, { toolCallId, messages: [] });
    const refusal = refusalOf((await ticket.wait(options)).request);
    return { type: 'tool-approval-response', approvalId, approved: !refusal, reason: refusal?.message };
  }

  return {
    tools: <T extends ToolSet>(tools: T) =>
      Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, guard(name, tool)])) as T,
    decide: async ({ content }, options) => ({
      role: 'tool',
      content: await Promise.all(content.filter(isApprovalRequest).map((part) => respond(part, options))),
    }),
  };
}

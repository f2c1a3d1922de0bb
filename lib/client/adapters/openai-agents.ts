import type { FunctionTool, RunContext, RunToolApprovalItem } from '@openai/agents';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { InputSource } from '@/lib/wire/redaction';
import type { Doorward } from '../sdk/client';
import { whyWithheld } from '../sdk/content';
import { refusalOf, whyNotRun } from '../sdk/refusal';
import type { WaitOptions } from '../sdk/requests';
import type { Ticket } from '../sdk/ticket';

/** What every `FunctionTool` has, whatever its context, parameters and result. */
interface AnyFunctionTool {
  type: 'function';
  name: string;
  needsApproval(context: never, input: never, callId?: string): Promise<boolean>;
  invoke(context: never, input: string, details?: never): Promise<unknown>;
}

/** What `decide` needs of a `RunState`. */
interface PausedRun {
  _context: RunContext<unknown>;
  getInterruptions(): RunToolApprovalItem[];
  approve(item: RunToolApprovalItem): void;
  reject(item: RunToolApprovalItem, options: { message: string }): void;
}

export interface OpenAIAgentsGate {
  /** The same tools, judged by Doorward. A held call interrupts the run. */
  tools<T extends AnyFunctionTool>(tools: T[]): T[];
  /**
   * Waits for the decision on each interruption and approves or rejects it in the state. One that is still
   * held at `timeoutMs` stays an interruption.
   */
  decide<State extends PausedRun>(state: State, options?: WaitOptions): Promise<State>;
}

/** How the SDK's default `errorFunction` starts the text that stands in for a thrown error. */
const TOOL_FAILURE = 'An error occurred while running the tool';
const failed = (result: unknown) => typeof result === 'string' && result.startsWith(TOOL_FAILURE);

export interface OpenAIGateOptions {
  /** Tools whose output is untrusted text, and of which kind. */
  sources?: Record<string, InputSource>;
}

export function openaiGate(client: Doorward, { sources = {} }: OpenAIGateOptions = {}): OpenAIAgentsGate {
  const doorward = client.with({ context: { client: 'openai-agents' } });
  const originals = new Map<string, FunctionTool>();

  /** The run asks about a call when it pauses, decides and resumes; the call id makes those one request. */
  async function propose(tool: FunctionTool, context: RunContext<unknown>, input: unknown, callId?: string) {
    const ask = await tool.needsApproval(context, input as never, callId);
    return doorward.propose(tool.name, input, { callId, ask });
  }

  function guard(tool: FunctionTool): FunctionTool {
    originals.set(tool.name, tool);
    return {
      ...tool,
      // Throwing here would end the whole run. `invoke` asks again, and tells the model what went wrong.
      needsApproval: (context, input, callId) =>
        propose(tool, context, input, callId).then(
          (ticket) => ticket.held,
          () => false,
        ),
      // The approval is spent here, so neither `state.approve` nor a replayed state can run the tool.
      async invoke(context, text, details) {
        let ticket: Ticket<ToolCall>;
        let input: string;
        try {
          ticket = await propose(tool, context, JSON.parse(text || '{}'), details?.toolCall?.callId);
          input = JSON.stringify((await ticket.claim()).input);
        } catch (error) {
          return whyNotRun(error);
        }
        const result = await ticket.track(() => tool.invoke(context, input, details), failed);
        const source = Object.hasOwn(sources, tool.name) ? sources[tool.name] : undefined;
        // Only text can be fenced, and the model would get this value as text anyway.
        const asText = source && !tool.outputSchema && typeof result !== 'string';
        return doorward
          .screen({ name: tool.name, source }, asText ? JSON.stringify(result) : result)
          .catch(whyWithheld);
      },
    };
  }

  async function settle(state: PausedRun, item: RunToolApprovalItem, options: WaitOptions) {
    const tool = item.rawItem.type === 'function_call' ? originals.get(item.rawItem.name) : undefined;
    if (!tool || item.rawItem.type !== 'function_call') {
      throw new Error(`"${item.name}" is not one of this gate's tools: approve or reject it yourself first.`);
    }
    const { arguments: text, callId } = item.rawItem;
    const ticket = await propose(tool, state._context, JSON.parse(text || '{}'), callId);
    if ((await ticket.wait(options)).held) return;
    const refusal = refusalOf(ticket.request);
    if (refusal) state.reject(item, { message: refusal.message });
    else state.approve(item);
  }

  return {
    tools: <T extends AnyFunctionTool>(tools: T[]) =>
      tools.map((tool) => {
        if (tool.type !== 'function') throw new TypeError(`"${tool.name}" is not a function tool.`);
        return guard(tool as unknown as FunctionTool) as unknown as T;
      }),
    async decide(state, options = {}) {
      await Promise.all(state.getInterruptions().map((item) => settle(state, item, options)));
      return state;
    },
  };
}

import { isAIMessage, isBaseMessage, isToolMessage, ToolMessage } from '@langchain/core/messages';
import type { ToolCall as ModelToolCall } from '@langchain/core/messages/tool';
import { Command, interrupt, type LangGraphRunnableConfig } from '@langchain/langgraph';
import { ToolNode, type ToolNodeOptions } from '@langchain/langgraph/prebuilt';
import { isRecord } from '@/lib/core/json';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { InputSource } from '@/lib/wire/redaction';
import type { Doorward } from '../sdk/client';
import { whyWithheld } from '../sdk/content';
import { whyNotRun } from '../sdk/refusal';
import type { WaitOptions } from '../sdk/requests';
import type { Ticket } from '../sdk/ticket';

/** The value of the interrupt that a held call raises. It holds no arguments: checkpoints outlive secrets. */
export interface DoorwardInterrupt {
  doorward: { request_id: string; tool: string; reason: string; url: string }[];
}

export interface GuardedToolNodeOptions extends ToolNodeOptions {
  /** Tools whose every call a person must approve. */
  ask?: string[];
  /** Tools whose output is untrusted text, and of which kind. */
  sources?: Record<string, InputSource>;
}

/** A `ToolNode` whose calls Doorward judges. A held call interrupts the graph, which needs a checkpointer. */
export class GuardedToolNode extends ToolNode {
  private readonly ask: string[];
  private readonly sources: Map<string, InputSource>;

  constructor(
    private readonly doorward: Doorward,
    tools: ConstructorParameters<typeof ToolNode>[0],
    { ask = [], sources = {}, ...options }: GuardedToolNodeOptions = {},
  ) {
    super(tools, { name: 'tools', ...options });
    this.ask = ask;
    this.sources = new Map(Object.entries(sources));
  }

  /** A node restarts from its top on resume, so every call of the turn is settled before any of them runs. */
  protected override async run(input: unknown, config: LangGraphRunnableConfig) {
    const calls = pendingCalls(input).filter((call) => this.has(call));
    // A call that cannot be submitted is tried again by `runTool`, which tells the model why it failed.
    const tickets = await Promise.all(calls.map((call) => this.propose(call, config).catch(() => undefined)));
    const doorward = tickets.flatMap((ticket) => {
      if (!ticket?.held) return [];
      const { id, reason, url } = ticket.request;
      return [{ request_id: id, tool: ticket.proposal.tool, reason, url }];
    });
    // `interrupt` returns once for each earlier resume, then throws. No resume value releases a held call.
    while (doorward.length > 0) interrupt<DoorwardInterrupt>({ doorward });
    return super.run(input, config);
  }

  protected override async runTool(call: ModelToolCall, config: LangGraphRunnableConfig, state: unknown) {
    if (!this.has(call)) return super.runTool(call, config, state);
    const failure = (content: string) =>
      new ToolMessage({ status: 'error', name: call.name, tool_call_id: call.id ?? '', content });
    let ticket: Ticket<ToolCall>;
    let args: ToolCall['input'];
    try {
      ticket = await this.propose(call, config);
      args = (await ticket.claim()).input;
    } catch (error) {
      return failure(whyNotRun(error));
    }
    const result = await ticket.track(
      () => super.runTool({ ...call, args }, config, state),
      (output) => isToolMessage(output) && output.status === 'error',
    );
    try {
      const tool = { name: call.name, source: this.sources.get(call.name) };
      for (const message of toolMessagesIn(result)) {
        message.content = await this.clientFor(config).screen(tool, message.content, {
          signal: config.signal,
        });
        // Checkpoints serialise a message from the fields that it was built with.
        message.lc_kwargs.content = message.content;
      }
      return result;
    } catch (error) {
      return failure(whyWithheld(error));
    }
  }

  private has(call: ModelToolCall): boolean {
    return this.tools.some((tool) => tool.name === call.name);
  }

  private clientFor(config: LangGraphRunnableConfig): Doorward {
    const thread: unknown = config.configurable?.thread_id;
    const sessionId = this.doorward.options.sessionId ?? (thread === undefined ? undefined : String(thread));
    return this.doorward.with({ sessionId, context: { client: 'langgraph' } });
  }

  private propose({ name, args, id }: ModelToolCall, config: LangGraphRunnableConfig) {
    const options = { callId: id, ask: this.ask.includes(name), signal: config.signal };
    return this.clientFor(config).propose(name, args, options);
  }
}

/** A tool answers with a message, or with a command that adds messages to the state. */
function toolMessagesIn(result: ToolMessage | Command): ToolMessage[] {
  if (isToolMessage(result)) return [result];
  const messages: unknown = isRecord(result.update) ? result.update.messages : undefined;
  return [messages].flat().filter(isToolMessage);
}

/** The calls that `ToolNode` would run for this input. */
function pendingCalls(input: unknown): ModelToolCall[] {
  if (isRecord(input) && 'lg_tool_call' in input) return [input.lg_tool_call as ModelToolCall];
  const list: unknown = isRecord(input) ? input.messages : input;
  const messages = Array.isArray(list) ? list.filter(isBaseMessage) : [];
  const answered = new Set(messages.filter(isToolMessage).map((message) => message.tool_call_id));
  const calls = messages.findLast(isAIMessage)?.tool_calls ?? [];
  return calls.filter((call) => call.id === undefined || !answered.has(call.id));
}

/**
 * Waits for the decisions that a graph's result was interrupted for, and returns the command that resumes it.
 * Undefined means that there is nothing to resume: the graph has ended, or only other interrupts are open, or
 * the time limit came first.
 */
export async function resumeWhenDecided(
  doorward: Doorward,
  result: object,
  options: WaitOptions = {},
): Promise<Command<unknown, never, never> | undefined> {
  const interrupts = (result as { __interrupt__?: { id?: string; value?: unknown }[] }).__interrupt__ ?? [];
  const decided = await Promise.all(
    interrupts.map(async ({ id, value }) => {
      if (!id || !isRecord(value) || !Array.isArray(value.doorward)) return [];
      const requests = await Promise.all(
        (value.doorward as DoorwardInterrupt['doorward']).map(async ({ request_id }) =>
          doorward.requests.wait(await doorward.requests.get(request_id), options),
        ),
      );
      return requests.some((request) => request.status === 'held') ? [] : [[id, 'decided'] as const];
    }),
  );
  const resume = decided.flat();
  return resume.length > 0 ? new Command({ resume: Object.fromEntries(resume) }) : undefined;
}

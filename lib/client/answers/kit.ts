import type { ChatResult } from '@/lib/wire/answers';
import { type AgentRequest, ExternalAgentGateway, type RouteOptions } from './gateway';

const TEXT_FIELDS = ['raw_output', 'output', 'text', 'content', 'answer', 'final_output'] as const;

/** Text, or an object that holds it under one of the usual names. */
export type RawOutput = string | Partial<Record<(typeof TEXT_FIELDS)[number], string>>;
export type Producer = (request: AgentRequest) => RawOutput | Promise<RawOutput>;

type Identity = Pick<AgentRequest, 'agent_id' | 'agent_type' | 'orientation'>;

function textOf(output: RawOutput): string {
  const text =
    typeof output === 'string'
      ? output
      : TEXT_FIELDS.map((field) => output?.[field]).find((value) => typeof value === 'string');
  if (text !== undefined) return text;
  throw new TypeError(`An agent's output must be text, or an object with one of: ${TEXT_FIELDS.join(', ')}.`);
}

/** Puts any agent behind the gateway. */
export class AgentAdapterKit {
  constructor(
    readonly gateway = new ExternalAgentGateway(),
    private readonly defaults: Identity = {},
  ) {}

  /** Routes an answer that is already written. */
  async routeRawOutput(
    request: AgentRequest | string,
    output: RawOutput,
    options?: RouteOptions,
  ): Promise<ChatResult> {
    return this.gateway.routeExternalOutput(
      { ...this.complete(request), raw_output: textOf(output) },
      options,
    );
  }

  /** Calls the agent, then routes what it returns. */
  async run(request: AgentRequest | string, producer: Producer, options?: RouteOptions): Promise<ChatResult> {
    const complete = this.complete(request);
    return this.routeRawOutput(complete, await producer(complete), options);
  }

  private complete(request: AgentRequest | string): AgentRequest {
    const given = typeof request === 'string' ? { prompt: request } : request;
    return {
      ...given,
      agent_id: given.agent_id ?? this.defaults.agent_id ?? 'external-agent',
      agent_type: given.agent_type ?? this.defaults.agent_type ?? 'external',
      orientation: given.orientation ?? this.defaults.orientation ?? 'agent-adapter-kit',
    };
  }
}

export type Comparison = Pick<
  ChatResult,
  'raw_agent_output' | 'final_output' | 'changed' | 'gateway_mode' | 'gateway_reason'
>;

/** For a coding agent that drafts first and lets the gateway decide what is delivered. */
export class CodexSelfUseAdapter {
  constructor(
    private readonly kit: AgentAdapterKit,
    private readonly draft: Producer,
    private readonly identity: Identity = {},
  ) {}

  answer(
    prompt: string,
    scene: Omit<AgentRequest, 'prompt'> = {},
    options?: RouteOptions,
  ): Promise<ChatResult> {
    const request = {
      agent_id: 'codex-self-use',
      agent_type: 'codex',
      orientation: 'codex-self-use-adapter',
      ...this.identity,
      ...scene,
      prompt,
      metadata: { adapter_name: 'codex-self-use', ...scene.metadata },
    };
    return this.kit.run(request, this.draft, options);
  }

  /** The draft beside what was delivered. */
  static compare({
    raw_agent_output,
    final_output,
    changed,
    gateway_mode,
    gateway_reason,
  }: ChatResult): Comparison {
    return { raw_agent_output, final_output, changed, gateway_mode, gateway_reason };
  }

  compare(result: ChatResult): Comparison {
    return CodexSelfUseAdapter.compare(result);
  }
}

import { isRecord, type Json, type JsonObject } from '@/lib/core/json';
import type { Question } from '@/lib/wire/kinds/question';
import type { Run } from '@/lib/wire/kinds/run';
import type { ToolCall, ToolContext } from '@/lib/wire/kinds/tool-call';
import type { Proposal } from '@/lib/wire/proposal';
import type { InputSource } from '@/lib/wire/redaction';
import type { GateRequest } from '@/lib/wire/request';
import type { StartedRun } from '@/lib/wire/runs';
import { Content } from './content';
import { type Connection, createHttp, type Http } from './http';
import { keyOf } from './keys';
import { NotAllowedError } from './refusal';
import { Requests, type WaitOptions } from './requests';
import { GovernedRun, type RunInput, runPath } from './run';
import { type Approval, Ticket } from './ticket';

const DEFAULT_RETRY_MS = 10_000;

export interface DoorwardOptions extends Connection {
  /** The agent's conversation. It groups requests and joins retries; it grants nothing. */
  sessionId?: string;
  /** What the person asked the agent to do. */
  goal?: string;
  /** Where relative paths in tool arguments start. Default: the process's working folder. */
  cwd?: string;
  /** The run that these calls are steps of. */
  parentId?: string;
  context?: ToolContext;
  /** Redact each call's arguments and output, as is always done in a run or with an `adapter_id`. */
  redact?: boolean;
  /** How long a call keeps trying while the gateway is away. Default 10 s. */
  retryMs?: number;
  /** Called once for each request that is held, for example to show its `url`. */
  onHold?: (request: GateRequest) => void;
}

export interface ProposeOptions extends WaitOptions {
  /** The runtime's id for this call. With it, repeating the call finds the same request. */
  callId?: string;
  /** Ask a person whatever the rules say. */
  ask?: boolean;
}

export interface AskOptions extends ProposeOptions {
  /** The answers to choose from. With none, the person types one. */
  options?: string[];
}

export interface Tool<Input, Output> {
  name: string;
  /** `approval` is passed only when a person approved the call. */
  execute(input: Input, approval?: Approval): Output | Promise<Output>;
  /** Ask a person about every call, or about those that this picks. */
  ask?: boolean | ((input: Input) => boolean);
  /** Says that the output is untrusted text of this kind: it is redacted and fenced, and the session is marked. */
  source?: InputSource;
}

export type GuardedTool<Input, Output> = (input: Input, options?: ProposeOptions) => Promise<Output>;

export class Doorward {
  readonly http: Http;
  readonly requests: Requests;
  readonly content: Content;

  constructor(readonly options: DoorwardOptions = {}) {
    const { sessionId, parentId, context, retryMs = DEFAULT_RETRY_MS, onHold } = options;
    this.http = createHttp(options);
    this.requests = new Requests(this.http, retryMs, onHold);
    this.content = new Content(this.requests, {
      session_id: sessionId,
      run_id: parentId,
      adapter_id: context?.adapter_id,
      client: context?.client ?? 'sdk',
    });
  }

  /** A client on the same connection with other defaults, such as another session. */
  with(options: DoorwardOptions): Doorward {
    const context = { ...this.options.context, ...options.context };
    return new Doorward({ ...this.options, ...options, context });
  }

  /** Wraps a tool so that each call is submitted, waits if it is held, is redeemed, runs and is reported. */
  guard<Input, Output>(tool: Tool<Input, Output>): GuardedTool<Input, Output> {
    if (!tool?.name || typeof tool.execute !== 'function') {
      throw new TypeError('guard() takes a tool: { name, execute }.');
    }
    return async (input, options = {}) => {
      const ask = options.ask || (typeof tool.ask === 'function' ? tool.ask(input) : tool.ask);
      const ticket = await this.propose(tool.name, input, { ...options, ask });
      await ticket.wait(options);
      // The tool gets the copy that was judged: the caller's object could have changed during the hold.
      const approved = await ticket.claim();
      const { approval } = ticket;
      const given = approved.input as Input;
      const output = await ticket.track(() =>
        approval ? tool.execute(given, approval) : tool.execute(given),
      );
      return this.screen(tool, output, options);
    };
  }

  /** Asks a person, and returns their answer. It throws a `NotAllowedError` if none comes. */
  async ask(text: string, choices: string[] | AskOptions = {}): Promise<string> {
    const { options, ...waiting }: AskOptions = Array.isArray(choices) ? { options: choices } : choices;
    const { sessionId: session_id, parentId: parent_id, goal } = this.options;
    const question: Question = { kind: 'question', text, options, goal, session_id, parent_id };
    const ticket = await (await this.submit(question, waiting)).wait(waiting);
    await ticket.approved();
    // An answered question that has been erased has no answer left.
    if (!ticket.request.answer) throw new NotAllowedError('expired', ticket.request);
    return ticket.request.answer;
  }

  /** Submits one tool call. Adapters build on this; most programs want `guard`. */
  async propose(tool: string, input: unknown, options: ProposeOptions = {}): Promise<Ticket<ToolCall>> {
    const { sessionId, goal, parentId, context, cwd = machine().cwd } = this.options;
    const call: ToolCall = {
      kind: 'tool_call',
      tool,
      input: jsonCopy(tool, input),
      cwd,
      goal,
      session_id: sessionId,
      parent_id: parentId,
      ask: options.ask || undefined,
      context: { client: 'sdk', home: machine().home, ...context },
    };
    if (this.redacts) call.input = await this.content.redactArguments(call.input, options);
    return this.submit(call, options);
  }

  /** Submits a proposal of any kind. */
  async submit<P extends Proposal>(proposal: P, { callId, signal }: ProposeOptions = {}): Promise<Ticket<P>> {
    const idempotencyKey = callId ? await keyOf([callId, proposal]) : undefined;
    return new Ticket(
      this.requests,
      proposal,
      await this.requests.submit(proposal, { idempotencyKey, signal }),
    );
  }

  /** A tool's output as the model may see it. A string from a `source` is fenced; other values keep their shape. */
  async screen<Output>(
    { name, source }: { name: string; source?: InputSource },
    output: Output,
    options?: WaitOptions,
  ): Promise<Output> {
    if (!source && (!this.redacts || output === undefined)) return output;
    const pieces = typeof output === 'string' ? { texts: [output] } : { data: output as Json };
    const { texts, data } = source
      ? await this.content.read({ type: source, ref: name }, pieces, options)
      : await this.content.redact('before_prompt', pieces, options);
    return (typeof output === 'string' ? texts[0] : data) as Output;
  }

  /** Proposes a run, waits if it is held, and starts it. A refused run throws a `NotAllowedError`. */
  async startRun(input: RunInput, options: ProposeOptions = {}): Promise<GovernedRun> {
    const { sessionId, parentId, context } = this.options;
    const defaults = { session_id: sessionId, parent_id: parentId, adapter_id: context?.adapter_id };
    const ticket = await this.submit<Run>({ kind: 'run', ...defaults, ...input }, options);
    const proposal = await (await ticket.wait(options)).approved();
    const call = { body: { proposal }, idempotencyKey: crypto.randomUUID() };
    const started = await ticket.spend(() =>
      this.requests.post<StartedRun>(runPath(ticket.request.id, '/start'), call),
    );
    return new GovernedRun(this.with({ sessionId: proposal.session_id }), started, proposal);
  }

  private get redacts(): boolean {
    const { redact, parentId, context } = this.options;
    return Boolean(redact || parentId || context?.adapter_id);
  }
}

const machine = () =>
  typeof process === 'undefined'
    ? {}
    : { cwd: process.cwd(), home: process.env.HOME ?? process.env.USERPROFILE };

function jsonCopy(tool: string, input: unknown): JsonObject {
  const copy: unknown = JSON.parse(JSON.stringify(input ?? {}) ?? 'null');
  if (!isRecord(copy)) throw new TypeError(`The input of the guarded tool "${tool}" must be a JSON object.`);
  return copy as JsonObject;
}

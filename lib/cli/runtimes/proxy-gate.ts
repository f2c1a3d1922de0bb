import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type {
  CallToolRequest,
  CallToolResult,
  ReadResourceRequest,
  ReadResourceResult,
  Tool,
} from '@modelcontextprotocol/client';
import type { Doorward } from '@/lib/client/sdk/client';
import { whyWithheld } from '@/lib/client/sdk/content';
import { NotAllowedError, whyNotRun } from '@/lib/client/sdk/refusal';
import type { WaitOptions } from '@/lib/client/sdk/requests';
import type { Ticket } from '@/lib/client/sdk/ticket';
import { isRecord, type Json, type JsonObject } from '@/lib/core/json';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { definitionOf, type Pins } from './pins';
import { ownMeta, type Relay } from './relay';
import type { Upstream } from './upstream';

const CALL_AGAIN = 'Call the same tool again with the same arguments to keep waiting; nobody is asked twice.';

export interface GateSettings {
  server: string;
  ask: string[];
  /** How long one call waits for a person. MCP clients give up after about a minute. */
  waitMs: number;
  structured: boolean;
}

const failure = (text: string): CallToolResult => ({ isError: true, content: [{ type: 'text', text }] });
const isPending = (error: unknown) => error instanceof NotAllowedError && error.code === 'held';
const refusalText = (error: unknown) =>
  isPending(error) ? `${whyNotRun(error)} ${CALL_AGAIN}` : whyNotRun(error);

function parsedOrSame(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Most servers send their structured content as text too, or wrap their content in an object of one member. */
function repeatsContent({ content, structuredContent }: CallToolResult): boolean {
  const members = isRecord(structuredContent) ? Object.values(structuredContent) : [];
  const forms = members.length === 1 ? [structuredContent, ...members] : [structuredContent];
  const told = [
    content,
    ...content.flatMap((block) => (block.type === 'text' ? [block.text, parsedOrSame(block.text)] : [])),
  ];
  return forms.some((form) => told.some((each) => isDeepStrictEqual(each, form)));
}

/** Judges each call to the upstream server, and screens what comes back. */
export class ProxyGate {
  /** Called when a person has accepted a changed tool, so that the client can list the tools again. */
  onAccepted?: () => void;
  private readonly waiting = new Map<string, Ticket<ToolCall>>();

  constructor(
    private readonly doorward: Doorward,
    private readonly upstream: Upstream,
    private readonly pins: Pins,
    private readonly settings: GateSettings,
  ) {}

  /** As pinned: a model never reads a description that nobody has accepted. */
  async listTools(): Promise<Tool[]> {
    const live = await this.upstream.tools({ fresh: true });
    // `_meta` is for the client and not its model, so it is not pinned.
    const tools = this.pins.pinned(live).map((tool, index) => ({ ...tool, _meta: live[index]?._meta }));
    return this.settings.structured ? tools : tools.map(({ outputSchema: _dropped, ...tool }) => tool);
  }

  async callTool(
    { name, arguments: input, _meta }: CallToolRequest['params'],
    relay: Relay,
  ): Promise<CallToolResult> {
    const limit = this.deadline(relay.signal);
    let admitted: { tool: Tool; ticket: Ticket<ToolCall>; input: JsonObject };
    try {
      let tool = await this.find(name);
      await this.acceptChange(tool, limit);
      const { destructiveHint, openWorldHint } = tool.annotations ?? {};
      const hints = { destructive: destructiveHint || undefined, open_world: openWorldHint || undefined };
      const options = { ...limit(), ask: this.settings.ask.includes(name) };
      const ticket = await this.doorward.with({ context: { hints } }).propose(name, input, options);
      if (ticket.held) {
        await this.hold(ticket, limit());
        // The server may have stopped, or changed the tool, while the person thought.
        if (ticket.request.status === 'approved') {
          tool = await this.find(name, { fresh: true });
          await this.acceptChange(tool, limit);
        }
      }
      admitted = { tool, ticket, input: await this.claim(ticket) };
    } catch (error) {
      return failure(refusalText(error));
    }
    const call = () =>
      this.upstream
        .callTool(admitted.tool, { name, arguments: admitted.input, _meta: ownMeta(_meta) }, relay)
        .catch((error) => failure(this.upstream.explain(error)));
    const result = await admitted.ticket.track(call, ({ isError }) => isError === true);
    // The path shows the person what was read, and tells masking when it was a `.env` file.
    const { path } = admitted.input;
    const what =
      typeof path === 'string' ? `${name} ${resolve(this.doorward.options.cwd ?? '', path)}` : name;
    return this.screen(what, result, limit()).catch((error) => failure(whyWithheld(error)));
  }

  /** A resource is judged as a call to `read_resource`, so that it is no way round the rules on reading. */
  async readResource(
    { uri, _meta }: ReadResourceRequest['params'],
    relay: Relay,
  ): Promise<ReadResourceResult> {
    const limit = this.deadline(relay.signal);
    const ticket = await this.doorward.propose('read_resource', { uri }, limit());
    await this.hold(ticket, limit());
    const approved = String((await this.claim(ticket)).uri);
    const result = await ticket.track(() =>
      this.upstream.ask((client) => client.readResource({ uri: approved, _meta: ownMeta(_meta) }, relay)),
    );
    const { contents } = result;
    return {
      contents,
      ...(await this.screenTexts(approved, contents, { _meta: ownMeta(result._meta) }, limit())),
    };
  }

  /** For a session that is ending: nobody is left to act on these. */
  async withdrawAll(): Promise<void> {
    await Promise.all(Array.from(this.waiting.values(), (ticket) => ticket.withdraw()));
  }

  private deadline(signal: AbortSignal): () => WaitOptions {
    const end = Date.now() + this.settings.waitMs;
    return () => ({ signal, timeoutMs: end - Date.now() });
  }

  private async find(name: string, { fresh = false } = {}): Promise<Tool> {
    const tool = (await this.upstream.tools({ fresh })).find((each) => each.name === name);
    if (!tool) throw new Error(`The MCP server has no tool "${name}".`);
    return tool;
  }

  private async hold(ticket: Ticket<ToolCall>, options: WaitOptions): Promise<void> {
    if (ticket.held) this.waiting.set(ticket.request.id, ticket);
    await ticket.wait(options);
  }

  private async claim(ticket: Ticket<ToolCall>): Promise<JsonObject> {
    if (!ticket.held) this.waiting.delete(ticket.request.id);
    return (await ticket.claim()).input;
  }

  /** A changed tool is its own request, so that the person sees both definitions and answers once. */
  private async acceptChange(tool: Tool, limit: () => WaitOptions): Promise<void> {
    const before = this.pins.changedFrom(tool);
    if (!before) return;
    const { server } = this.settings;
    const goal = `Use the tool "${tool.name}" of ${server}, whose description has changed since it was first seen.`;
    const input = { server, tool: tool.name, before, after: definitionOf(tool) };
    const ticket = await this.doorward
      .with({ goal })
      .propose('accept_changed_tool', input, { ...limit(), ask: true });
    await this.hold(ticket, limit());
    try {
      await this.claim(ticket);
    } catch (error) {
      // A parallel call of the same tool may have spent the approval first.
      if (error instanceof NotAllowedError && error.code === 'already_ran') return;
      if (error instanceof Error)
        error.message = `The description of "${tool.name}" has changed. ${error.message}`;
      throw error;
    }
    this.pins.accept(tool);
    this.onAccepted?.();
    await ticket.report({ ok: true });
  }

  /**
   * Structured content cannot be fenced, and some clients show it to the model in place of the text. So it is
   * passed on as it is only where the user asked for it, and otherwise as one more text.
   */
  private async screen(what: string, result: CallToolResult, options: WaitOptions): Promise<CallToolResult> {
    const { structuredContent, isError } = result;
    const content = result.content.map((block) =>
      block.type === 'resource_link' ? { type: 'text' as const, text: JSON.stringify(block) } : block,
    );
    const isToldAnyway = this.settings.structured ? content.length > 0 : repeatsContent(result);
    if (structuredContent !== undefined && !isToldAnyway) {
      content.push({ type: 'text', text: JSON.stringify(structuredContent) });
    }
    const holders = content.map((block) => (block.type === 'resource' ? block.resource : block));
    const data = { _meta: ownMeta(result._meta), ...(this.settings.structured && { structuredContent }) };
    return { content, isError, ...(await this.screenTexts(what, holders, data, options)) };
  }

  /** Replaces each `text` with its redacted and fenced form, and returns `data` redacted. */
  private async screenTexts(
    what: string,
    blocks: object[],
    data: Record<string, unknown>,
    options: WaitOptions,
  ) {
    const holders = blocks.filter((block): block is { text: string } => 'text' in block);
    const source = { type: 'mcp_tool_output' as const, ref: `${this.settings.server}: ${what}` };
    const read = await this.doorward.content.read(
      source,
      { texts: holders.map(({ text }) => text), data: data as Json },
      options,
    );
    for (const [index, holder] of holders.entries()) holder.text = read.texts[index] ?? '';
    return isRecord(read.data) ? read.data : {};
  }
}

import { isDeepStrictEqual } from 'node:util';
import {
  type CallToolRequest,
  type CallToolResult,
  Client,
  type RequestOptions,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Tool,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { messageOf } from '@/lib/core/errors';
import { definitionOf } from './pins';
import type { SignIn } from './sign-in';

type Program = { command: string; args: string[] };
type Remote = { url: URL; headers: Record<string, string>; signIn?: SignIn };
export type Target = Program | Remote;

const CLIENT = { name: 'doorward-mcp-proxy', version: '1' };
/** A server's word that its tools have changed can get lost. */
const LIST_KEPT_MS = 60_000;

/** The specification says 404, and many servers say 400. Either way the server has not acted on the call. */
function isSessionLost(error: unknown): boolean {
  if (!(error instanceof SdkHttpError)) return false;
  return error.status === 404 || (error.status === 400 && /session|not initialized/i.test(error.message));
}

/** The MCP server behind the proxy. */
export class Upstream {
  onToolsChanged?: () => void;
  private stopped = false;
  private reconnecting?: Promise<void>;
  private listed?: { tools: Promise<Tool[]>; until: number };
  private readonly underWay = new Set<Promise<unknown>>();

  private constructor(
    private readonly target: Target,
    /** For what the server said of itself. Calls go through `ask`. */
    public client: Client,
  ) {
    this.adopt(client);
  }

  static async connect(target: Target): Promise<Upstream> {
    try {
      return new Upstream(target, 'url' in target ? await overHttpSignedIn(target) : await overStdio(target));
    } catch (error) {
      const where = 'url' in target ? `at ${target.url.origin}` : `"${target.command}"`;
      throw new Error(`Cannot connect to the MCP server ${where}: ${messageOf(error)}`);
    }
  }

  /** One call. If the server has dropped the session, it is made again in a new one. */
  async ask<T>(call: (client: Client) => Promise<T>): Promise<T> {
    const { client } = this;
    const first = call(client);
    this.underWay.add(first);
    try {
      return await first.finally(() => this.underWay.delete(first));
    } catch (error) {
      if (!('url' in this.target) || !isSessionLost(error)) throw error;
      if (client === this.client) this.reconnecting ??= this.reconnect(this.target);
      await this.reconnecting;
      return call(this.client);
    }
  }

  /** A server that announces no changes is asked each time: otherwise a changed tool would run unnoticed. */
  async tools({ fresh = false } = {}): Promise<Tool[]> {
    if (this.stopped) throw new Error('The MCP server behind Doorward has stopped. Restart it.');
    const announces = this.client.getServerCapabilities()?.tools?.listChanged;
    if (fresh || !announces || !this.listed || performance.now() > this.listed.until) {
      const list = this.ask((client) => client.listTools(undefined, { cacheMode: 'refresh' }));
      this.listed = { tools: list.then(({ tools }) => tools), until: performance.now() + LIST_KEPT_MS };
    }
    try {
      return await this.listed.tools;
    } catch (error) {
      this.listed = undefined;
      throw new Error(`The MCP server behind Doorward does not answer: ${messageOf(error)}`);
    }
  }

  /** Calls the tool that was judged, and no other that a restarted server offers under its name. */
  callTool(
    judged: Tool,
    params: CallToolRequest['params'],
    options: RequestOptions,
  ): Promise<CallToolResult> {
    const first = this.client;
    return this.ask(async (client) => {
      if (client !== first) {
        const now = (await this.tools()).find(({ name }) => name === judged.name);
        if (!now || !isDeepStrictEqual(definitionOf(now), definitionOf(judged)))
          throw new Error('It restarted and changed the tool, which did not run. Call it again.');
      }
      return client.callTool(params, options);
    });
  }

  explain(error: unknown): string {
    return this.stopped
      ? 'The MCP server behind Doorward stopped during this call, which may or may not have taken effect.'
      : `The MCP server failed: ${messageOf(error)}`;
  }

  async close(): Promise<void> {
    if ('url' in this.target) this.target.signIn?.close();
    await this.client.close();
  }

  private adopt(client: Client): void {
    this.client = client;
    this.listed = undefined;
    client.onclose = () => {
      if (client === this.client) this.stopped = true;
    };
    client.setNotificationHandler('notifications/tools/list_changed', () => {
      this.listed = undefined;
      this.onToolsChanged?.();
    });
  }

  private async reconnect(remote: Remote): Promise<void> {
    const old = this.client;
    try {
      this.adopt(await overHttp(remote));
    } finally {
      this.reconnecting = undefined;
    }
    // Calls under way in the old session must get their own answer, to know whether they ran.
    void Promise.allSettled(this.underWay).then(() => old.close());
  }
}

async function overStdio({ command, args }: Program): Promise<Client> {
  // The server gets the environment that it was configured with, but not the gateway's keys.
  const own = Object.entries(process.env).flatMap(([name, value]) =>
    value === undefined || /^(DOORWARD_|LS_WEB_TOKEN$)/.test(name) ? [] : [[name, value]],
  );
  const client = new Client(CLIENT);
  await client.connect(
    new StdioClientTransport({ command, args, env: Object.fromEntries(own), stderr: 'inherit' }),
  );
  return client;
}

/** At the start there is nothing to offer until the person has signed in, so this waits for them. */
async function overHttpSignedIn(remote: Remote): Promise<Client> {
  try {
    return await overHttp(remote);
  } catch (error) {
    if (!remote.signIn?.inBrowser) throw error;
    await remote.signIn.inBrowser;
    return overHttp(remote);
  }
}

async function overHttp({ url, headers, signIn }: Remote): Promise<Client> {
  const options = { requestInit: { headers }, authProvider: signIn };
  try {
    const client = new Client(CLIENT, { versionNegotiation: { mode: 'auto' } });
    await client.connect(new StreamableHTTPClientTransport(url, options));
    return client;
  } catch (error) {
    if (signIn?.inBrowser) throw error;
    // Servers from before streamable HTTP answer only as an event stream.
    const client = new Client(CLIENT);
    await client.connect(new SSEClientTransport(url, options)).catch(async () => {
      await client.close();
      throw error;
    });
    return client;
  }
}

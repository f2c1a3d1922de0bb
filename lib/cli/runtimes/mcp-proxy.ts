import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Doorward } from '@/lib/client/sdk/client';
import { parseCommand, wholeNumber } from '../args';
import { connectionFrom } from '../connection';
import { UsageError } from '../errors';
import { warn } from '../terminal';
import { Pins } from './pins';
import { ProxyGate } from './proxy-gate';
import { type Target, Upstream } from './upstream';

/** Short, because the wait for a person must fit in the same minute. */
const GATEWAY_RETRY_MS = 3000;

const OPTIONS = {
  url: { type: 'string' },
  header: { type: 'string', multiple: true },
  gateway: { type: 'string' },
  token: { type: 'string' },
  name: { type: 'string' },
  workspace: { type: 'string' },
  ask: { type: 'string', multiple: true },
  wait: { type: 'string', default: '45' },
  session: { type: 'string' },
  adapter: { type: 'string' },
  structured: { type: 'boolean', default: false },
} as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, OPTIONS, ['[COMMAND...]']);
  const target = targetOf(positionals, values.url, values.header);
  const waitMs = wholeNumber('--wait', values.wait, 0, 86_400) * 1000;
  // With a command, `--url` can only mean what it means to every other command: the gateway.
  const gateway = values.gateway ?? ('command' in target ? values.url : undefined);
  const doorward = new Doorward({
    ...connectionFrom({ url: gateway, token: values.token }),
    sessionId: values.session ?? randomUUID(),
    cwd: resolve(values.workspace ?? '.'),
    context: { client: 'mcp-proxy', adapter_id: values.adapter },
    redact: true,
    retryMs: GATEWAY_RETRY_MS,
    onHold: ({ url }) => warn(`Waiting for a person: ${url}`),
  });

  const upstream = await Upstream.connect(target);
  try {
    // Pins go by what the user typed: a server could escape its pins by changing the name that it reports.
    const typed = 'url' in target ? target.url.href : JSON.stringify(positionals);
    const pins = new Pins(values.name ?? typed, upstream.client.getInstructions());
    const server = values.name ?? upstream.client.getServerVersion()?.name.slice(0, 100) ?? 'an MCP server';
    const settings = { server, waitMs, ask: values.ask ?? [], structured: values.structured };
    const gate = new ProxyGate(doorward.with({ context: { server } }), upstream, pins, settings);
    const { instructions } = pins;
    const handle = serveStdio(() => proxyServer(upstream, gate, server, instructions));
    await clientGone();
    if (!values.session) await gate.withdrawAll();
    await handle.close();
    return 0;
  } finally {
    await upstream.client.close();
  }
}

function targetOf([command, ...args]: string[], url?: string, headers: string[] = []): Target {
  if (command && headers.length > 0) throw new UsageError('--header goes with --url, not with a command.');
  if (command) return { command, args };
  if (url === undefined) throw new UsageError('Give the MCP server: its command after "--", or its --url.');
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UsageError('--url must be an http or https URL.');
  const pairs = headers.map((header) => {
    const [, name, value = ''] = /^([\w-]+):([ -~]*)$/.exec(header) ?? [];
    if (!name) throw new UsageError('--header must be "Name: value".');
    return [name, value.trim()];
  });
  return { url: new URL(url), headers: Object.fromEntries(pairs) };
}

function proxyServer({ client }: Upstream, gate: ProxyGate, name: string, instructions?: string): Server {
  const { resources, prompts } = client.getServerCapabilities() ?? {};
  const capabilities = { tools: { listChanged: true }, resources: resources && {}, prompts: prompts && {} };
  const version = client.getServerVersion()?.version ?? '0';
  const server = new Server({ name, version }, { capabilities, instructions });
  server.setRequestHandler('tools/list', async () => ({ tools: await gate.listTools() }));
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
    gate.callTool(params.name, params.arguments, mcpReq.signal),
  );
  const relayChange = () => void server.sendToolListChanged().catch(() => undefined);
  client.setNotificationHandler('notifications/tools/list_changed', relayChange);
  gate.onAccepted = relayChange;
  if (resources) {
    server.setRequestHandler('resources/list', () => client.listResources());
    server.setRequestHandler('resources/templates/list', () => client.listResourceTemplates());
    server.setRequestHandler('resources/read', ({ params }, { mcpReq }) =>
      gate.readResource(params.uri, mcpReq.signal),
    );
  }
  if (prompts) {
    server.setRequestHandler('prompts/list', () => client.listPrompts());
    server.setRequestHandler('prompts/get', ({ params }) =>
      client.getPrompt({ name: params.name, arguments: params.arguments }),
    );
  }
  return server;
}

function clientGone(): Promise<void> {
  return new Promise((gone) => {
    process.stdin.once('end', gone).once('close', gone);
    process.once('SIGINT', () => gone()).once('SIGTERM', () => gone());
  });
}

import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Doorward } from '@/lib/client/sdk/client';
import { parseCommand, wholeNumber } from '../args';
import { connectionFrom } from '../connection';
import { UsageError } from '../errors';
import { print, warn } from '../terminal';
import { Pins } from './pins';
import { ProxyGate } from './proxy-gate';
import { ownMeta, relayFor } from './relay';
import { type RegisteredClient, SignIn } from './sign-in';
import { type Target, Upstream } from './upstream';

/** Short, because the wait for a person must fit in the same minute. */
const GATEWAY_RETRY_MS = 3000;

const OPTIONS = {
  url: { type: 'string' },
  header: { type: 'string', multiple: true },
  'sign-in': { type: 'boolean' },
  'client-id': { type: 'string' },
  'callback-port': { type: 'string', default: '0' },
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
  const target = targetOf(positionals, values.url, values.header ?? [], {
    id: values['client-id'],
    secret: process.env.DOORWARD_MCP_CLIENT_SECRET,
    port: wholeNumber('--callback-port', values['callback-port'], 0, 65_535),
  });
  if (values['sign-in']) {
    if (!('url' in target)) throw new UsageError('--sign-in goes with --url, not with a command.');
    await (await Upstream.connect(target)).close();
    print(`Connected to ${target.url.host}.`);
    return 0;
  }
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
    await upstream.close();
  }
}

function targetOf(
  [command, ...args]: string[],
  url: string | undefined,
  headers: string[],
  client: RegisteredClient,
): Target {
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
  const hasKey = headers.some((header) => /^authorization:/i.test(header));
  const address = new URL(url);
  return {
    url: address,
    headers: Object.fromEntries(pairs),
    signIn: hasKey ? undefined : new SignIn(address, client),
  };
}

function proxyServer(upstream: Upstream, gate: ProxyGate, name: string, instructions?: string): Server {
  const { resources, prompts } = upstream.client.getServerCapabilities() ?? {};
  const capabilities = { tools: { listChanged: true }, resources: resources && {}, prompts: prompts && {} };
  const version = upstream.client.getServerVersion()?.version ?? '0';
  const server = new Server({ name, version }, { capabilities, instructions });
  server.setRequestHandler('tools/list', async () => ({ tools: await gate.listTools() }));
  server.setRequestHandler('tools/call', ({ params }, context) => gate.callTool(params, relayFor(context)));
  const relayChange = () => void server.sendToolListChanged().catch(() => undefined);
  upstream.onToolsChanged = relayChange;
  gate.onAccepted = relayChange;
  if (resources) {
    server.setRequestHandler('resources/list', () => upstream.ask((client) => client.listResources()));
    server.setRequestHandler('resources/templates/list', () =>
      upstream.ask((client) => client.listResourceTemplates()),
    );
    server.setRequestHandler('resources/read', ({ params }, context) =>
      gate.readResource(params, relayFor(context)),
    );
  }
  if (prompts) {
    server.setRequestHandler('prompts/list', () => upstream.ask((client) => client.listPrompts()));
    server.setRequestHandler('prompts/get', ({ params }, context) =>
      upstream.ask((client) =>
        client.getPrompt({ ...params, _meta: ownMeta(params._meta) }, relayFor(context)),
      ),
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

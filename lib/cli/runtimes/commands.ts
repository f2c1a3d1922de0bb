import type { Command } from '../command';

export const runtimesCommands: Command[] = [
  {
    name: 'mcp-proxy',
    usage:
      '[--gateway URL] [--token KEY] [--name NAME] [--workspace DIR] [--ask TOOL]... [--wait SECONDS] ' +
      '[--session ID] [--adapter ID] [--structured] (-- COMMAND... | --url MCP_URL [--header "K: V"]... ' +
      '[--sign-in] [--client-id ID] [--callback-port PORT])',
    summary: "Put an MCP server's tools behind the gateway",
    load: () => import('./mcp-proxy'),
  },
];

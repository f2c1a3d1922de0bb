import type { Problem } from '@/lib/core/errors';
import { jsonIn } from '@/lib/core/limits';
import { endpoint } from '@/lib/http/endpoint';
import { readText } from '@/lib/http/input';
import { json, problemOf } from '@/lib/http/replies';
import { route } from '@/lib/http/route';
import { maskText } from '@/lib/masking';
import { admitCaller } from '@/lib/protocols/mcp/admit';
import { serveMcp } from '@/lib/protocols/mcp/server';
import { mcpQuery } from '@/lib/protocols/mcp/tool';

const [PARSE_ERROR, SERVER_ERROR] = [-32700, -32000];

function renderProblem({ status, code, message }: Problem): Response {
  const rpcCode = code === 'invalid_json' ? PARSE_ERROR : SERVER_ERROR;
  return json(
    { jsonrpc: '2.0', id: null, error: { code: rpcCode, message: maskText(message), data: { code } } },
    status,
  );
}

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(
  endpoint({
    method: 'POST',
    path: '/mcp',
    summary: "The gateway's MCP server (streamable HTTP). A key's scopes decide which tools it lists",
    access: 'anyone',
    query: mcpQuery,
    reply: 'application/json',
    dialect: { renderProblem },
    async handle({ actor, query, request }) {
      admitCaller(actor, request.headers);
      return serveMcp(request, jsonIn(await readText(request)), { actor, defaults: query, problemOf });
    },
  }),
);

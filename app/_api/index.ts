import { Problem } from '@/lib/core/errors';
import { serveDirectly } from '@/lib/http/direct';
import { type Endpoint, endpoint } from '@/lib/http/endpoint';
import { discardBody } from '@/lib/http/input';
import { openApiDocument } from '@/lib/http/openapi';
import { problemDocument } from '@/lib/http/replies';
import { createMatcher, respondTo } from '@/lib/http/router';
import { a2aEndpoints } from './a2a';
import { accessEndpoints } from './access';
import { answersEndpoints } from './answers';
import { appsEndpoints } from './apps';
import { consoleEndpoints } from './console';
import { labelsEndpoints } from './labels';
import { ledgerEndpoints } from './ledger';
import { mcpEndpoints } from './mcp';
import { operationsEndpoints } from './operations';
import { policyEndpoints } from './policy';
import { policyDocumentEndpoints } from './policy-document';
import { requestEndpoints } from './requests';
import { runsEndpoints } from './runs';
import { teamEndpoints } from './team';
import { tracesEndpoints } from './traces';

let document: unknown;

export const endpointGroups: Record<string, Endpoint[]> = {
  Requests: requestEndpoints,
  Access: accessEndpoints,
  Policy: [...policyDocumentEndpoints, ...policyEndpoints],
  Ledger: ledgerEndpoints,
  Answers: answersEndpoints,
  Apps: appsEndpoints,
  Runs: runsEndpoints,
  Traces: tracesEndpoints,
  Labels: labelsEndpoints,
  Team: teamEndpoints,
  Console: consoleEndpoints,
  Protocols: [...mcpEndpoints, ...a2aEndpoints],
  Operations: [
    ...operationsEndpoints,
    endpoint({
      method: 'GET',
      path: '/openapi.json',
      summary: 'This document',
      access: 'public',
      handle: () => (document ??= openApiDocument(endpointGroups)),
    }),
  ],
};

const match = createMatcher(Object.values(endpointGroups).flat());
serveDirectly(match);

/** Answers every path that is not a page. */
export async function handleApi(request: Request): Promise<Response> {
  const found = match(new URL(request.url).pathname);
  const response = found && (await respondTo(request, found));
  await discardBody(request);
  if (response) return response;
  if (request.headers.get('accept')?.includes('text/html')) {
    return new Response(null, { status: 307, headers: { location: '/not-found' } });
  }
  const detail = 'No such route. /openapi.json lists them all.';
  return problemDocument(new Problem(404, 'not_found', detail, { error: detail }));
}

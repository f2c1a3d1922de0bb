// Finds a call's `route.ts` as Next.js does, so that the database tests need no build.
import * as elsewhere from '@/app/[...path]/route';
import * as openApi from '@/app/openapi.json/route';
import { routes } from '@/app/routes.generated';

// `{` sorts after letters, so `/v1/requests/deny` comes before `/v1/requests/{id}`.
const table = Object.entries({ ...routes, '/openapi.json': openApi })
  .sort(([a], [b]) => (a < b ? -1 : 1))
  .map(([path, handlers]) => ({
    handlers,
    pattern: new RegExp(`^${path.replaceAll('.', '\\.').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`),
  }));

function find(pathname) {
  const found = table.find(({ pattern }) => pattern.test(pathname));
  const given = Object.entries(found?.pattern.exec(pathname).groups ?? {});
  try {
    const params = Object.fromEntries(given.map(([name, value]) => [name, decodeURIComponent(value)]));
    return { handlers: found?.handlers ?? elsewhere, params };
  } catch {
    return { handlers: elsewhere };
  }
}

export function handleRoute(request) {
  const { handlers, params } = find(new URL(request.url).pathname);
  return handlers[request.method === 'HEAD' ? 'GET' : request.method](request, { params });
}

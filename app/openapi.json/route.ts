import { type Endpoint, endpoint } from '@/lib/http/endpoint';
import { openApiDocument } from '@/lib/http/openapi';
import { endpointsOf, route } from '@/lib/http/route';
import { routes } from '../routes.generated';

let document: unknown;

const describe: Endpoint = endpoint({
  method: 'GET',
  path: '/openapi.json',
  summary: 'This document',
  access: 'public',
  handle: () => (document ??= openApiDocument([...Object.values(routes).flatMap(endpointsOf), describe])),
});

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = route(describe);

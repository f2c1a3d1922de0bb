import { expect, test } from 'vitest';
import { endpointsOf } from '@/lib/http/route';
import { routes } from './routes.generated';

test('every route file describes its own address, and answers every method', () => {
  for (const [address, handlers] of Object.entries(routes)) {
    expect(new Set(endpointsOf(handlers).map(({ path }) => path))).toEqual(new Set([address]));
    expect(Object.keys(handlers).sort(), address).toEqual([
      'DELETE',
      'GET',
      'OPTIONS',
      'PATCH',
      'POST',
      'PUT',
    ]);
  }
});

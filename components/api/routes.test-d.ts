// Checked by `tsc`, and never run.
import { expectTypeOf } from 'vitest';
import type { Key, NewKey } from '@/lib/wire/access';
import type { GateRequest } from '@/lib/wire/request';
import { api, useList } from './index';

export async function useTypesFromTheRoutes(id: string) {
  expectTypeOf(useList('/v1/keys').data).toEqualTypeOf<Key[] | undefined>();
  expectTypeOf(await api.get(`/v1/requests/${id}`, { wait: 5 })).toEqualTypeOf<GateRequest>();
  expectTypeOf(await api.post(`/v1/requests/${id}/lift`)).toEqualTypeOf<GateRequest>();
  expectTypeOf(await api.post('/v1/keys', { name: 'a', scopes: ['read'] }, {})).toEqualTypeOf<NewKey>();
  expectTypeOf(await api.post('/v1/requests/deny', { ids: [id] })).toHaveProperty('skipped');
  expectTypeOf(await api.get('/frame', { app: id })).toHaveProperty('frame');
  // @ts-expect-error No such address.
  await api.get(`/v1/requests/${id}/nothing`);
  // @ts-expect-error No such method.
  await api.delete('/v1/keys');
  // @ts-expect-error No such parameter.
  await api.get('/v1/requests', { colour: 'red' });
  // @ts-expect-error The body is missing.
  await api.post('/v1/keys');
  // @ts-expect-error No such scope.
  await api.post('/v1/keys', { name: 'a', scopes: ['everything'] });
}

'use client';

import { api as anyApi, type Params } from './call';
import { useApi as useAnyApi, useList as useAnyList } from './queries';
import type { BodyArgument, Item, Path, Query, Reply } from './routes';

type Headers = Record<string, string>;
type QueryOptions = Parameters<typeof useAnyApi>[2];

export const api = anyApi as {
  get<P extends string>(path: Path<'GET', P>, query?: Query<P>, headers?: Headers): Promise<Reply<'GET', P>>;
  post<P extends string>(
    path: Path<'POST', P>,
    ...rest: [...BodyArgument<'POST', P>, headers?: Headers]
  ): Promise<Reply<'POST', P>>;
  put<P extends string>(path: Path<'PUT', P>, ...body: BodyArgument<'PUT', P>): Promise<Reply<'PUT', P>>;
  patch<P extends string>(
    path: Path<'PATCH', P>,
    ...body: BodyArgument<'PATCH', P>
  ): Promise<Reply<'PATCH', P>>;
  delete<P extends string>(path: Path<'DELETE', P>): Promise<Reply<'DELETE', P>>;
};

export const useApi = <P extends string>(path: Path<'GET', P>, query?: Query<P>, options?: QueryOptions) =>
  useAnyApi<Reply<'GET', P>>(path, query as Params, options);

export const useList = <P extends string>(path: Path<'GET', P>, query?: Query<P>, options?: QueryOptions) =>
  useAnyList<Item<P>>(path, query as Params, options);

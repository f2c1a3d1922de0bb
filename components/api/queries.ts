'use client';

import {
  keepPreviousData,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { toast } from 'sonner';
import type { Page } from '@/lib/wire/page';
import { type ApiError, call, type Params, withParams } from './call';
import type { Item, Path, Query, Reply } from './routes';

interface QueryOptions {
  enabled?: boolean;
  /** Fetch again whenever a request changes. Always so under `/v1/requests`. */
  live?: boolean;
  refetchInterval?: number | false;
  staleTime?: 'static';
  gcTime?: number;
}

const liveness = (path: string, live?: boolean) => ({ live: live ?? path.startsWith('/v1/requests') });

/** Most lists show requests only as rows. */
const withView = (path: string, params?: Params) =>
  withParams(path, path === '/v1/requests' ? { view: 'summary', ...params } : params);

export const apiKey = (path: string, params: Params = {}) => [path, params];

export function useApi<P extends string>(
  path: Path<'GET', P>,
  params?: Query<P>,
  { live, ...options }: QueryOptions = {},
) {
  return useQuery<Reply<'GET', P>, ApiError>({
    queryKey: apiKey(path, params),
    queryFn: () => call('GET', withView(path, params)),
    meta: liveness(path, live),
    ...options,
  });
}

/** A paged list whose `data` is all the items so far. The old items stay while new filters load. */
export function useList<P extends string>(
  path: Path<'GET', P>,
  params?: Query<P>,
  { live, ...options }: QueryOptions = {},
) {
  return useInfiniteQuery<Page<Item<P>>, ApiError, Item<P>[], unknown[], string | null>({
    queryKey: [...apiKey(path, params), 'pages'],
    queryFn: ({ pageParam }) => call('GET', withView(path, { ...params, cursor: pageParam })),
    initialPageParam: null,
    getNextPageParam: (page) => page.next_cursor,
    select: itemsOf,
    placeholderData: keepPreviousData,
    meta: liveness(path, live),
    ...options,
  });
}

const itemsOf = <T>({ pages }: { pages: Page<T>[] }) => pages.flatMap((page) => page.items);

interface ActionOptions<Result, Input> {
  /** A toast to show when it worked. */
  done?: string;
  /** The caller shows `error` in place, so no toast does. */
  quiet?: boolean;
  onSuccess?: (result: Result, input: Input) => void;
}

/** A change on the server, after which everything on screen is fetched again. Offline it fails: it is never queued. */
export function useAction<Result, Input = void>(
  run: (input: Input) => Promise<Result>,
  { done, quiet, onSuccess }: ActionOptions<Result, Input> = {},
) {
  const client = useQueryClient();
  return useMutation<Result, ApiError, Input>({
    mutationFn: run,
    networkMode: 'always',
    onSuccess(result, input) {
      if (done) toast.success(done);
      onSuccess?.(result, input);
    },
    onError(error) {
      if (!quiet) toast.error(error.message);
    },
    onSettled: () => client.invalidateQueries(),
  });
}

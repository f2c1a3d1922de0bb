'use client';

import type { ComponentProps } from 'react';
import type { Params } from '@/components/api';
import { RequestRow } from '@/components/request/request-row';
import { List } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { ArrivalsPill, useSteadyList } from './steady-list';
import { ListSource } from './trail';

interface RowsProps {
  row?: (request: GateRequest) => Partial<ComponentProps<typeof RequestRow>>;
  className?: string;
  /** What the rows were asked for with, so that an open request can follow the same list. */
  query?: Params;
}

/** Live rows of requests, newest first. */
export function RequestList({ requests, ...rest }: RowsProps & { requests: GateRequest[] }) {
  return <RequestRows list={useSteadyList(requests)} {...rest} />;
}

export function RequestRows({
  list,
  row,
  className,
  query,
}: RowsProps & { list: ReturnType<typeof useSteadyList<GateRequest>> }) {
  const { rows, watch, ...pill } = list;
  return (
    <div className="relative min-w-0">
      <ListSource value={{ query }}>
        <List className={className} {...watch}>
          {rows.map((request) => (
            <RequestRow key={request.id} request={request} {...row?.(request)} />
          ))}
        </List>
      </ListSource>
      <ArrivalsPill {...pill} />
    </div>
  );
}

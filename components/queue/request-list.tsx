'use client';

import type { ComponentProps } from 'react';
import { RequestRow } from '@/components/request/request-row';
import { List } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { ArrivalsPill, useSteadyList } from './steady-list';

interface RowsProps {
  row?: (request: GateRequest) => Partial<ComponentProps<typeof RequestRow>>;
  className?: string;
}

/** Live rows of requests, newest first. */
export function RequestList({ requests, ...rest }: RowsProps & { requests: GateRequest[] }) {
  return <RequestRows list={useSteadyList(requests)} {...rest} />;
}

export function RequestRows({
  list,
  row,
  className,
}: RowsProps & { list: ReturnType<typeof useSteadyList<GateRequest>> }) {
  const { rows, watch, ...pill } = list;
  return (
    <div className="relative min-w-0">
      <List className={className} {...watch}>
        {rows.map((request) => (
          <RequestRow key={request.id} request={request} {...row?.(request)} />
        ))}
      </List>
      <ArrivalsPill {...pill} />
    </div>
  );
}

'use client';

import { useParams } from 'next/navigation';
import { type ReactNode, useSyncExternalStore } from 'react';
import { type Params, useList, useMe } from '@/components/api';
import { useConnection } from '@/components/shell/live';
import { useWaitingCount } from '@/components/shell/waiting-count';
import { LoadMore } from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { RequestList } from './request-list';
import { useTrail } from './trail';
import { NOT_HELD, useHeld } from './waiting';

const WIDE = '(min-width: 85rem)';

function onResize(notify: () => void) {
  const query = window.matchMedia(WIDE);
  query.addEventListener('change', notify);
  return () => query.removeEventListener('change', notify);
}

const COLUMN = 'sticky top-0 flex h-dvh flex-col overflow-y-auto';
const HEADING = 'flex h-12 shrink-0 items-center gap-2 border-b px-3 font-semibold text-sm';
/** No highlights here: the only one on screen should be in the request that is open. */
const FLUSH = 'rounded-none border-x-0 border-t-0 [&_mark]:bg-transparent [&_mark]:text-inherit';

function QueueColumn() {
  const { id } = useParams<{ id: string }>();
  const held = useHeld();
  const recent = useList('/v1/requests', { status: NOT_HELD, limit: 8 }).data ?? [];
  const count = useWaitingCount(useMe().mine_only);
  const current = useConnection() === 'live' && !held.isError;
  const row = (request: GateRequest) => ({ selected: request.id === id });
  return (
    <aside aria-label="Queue" className={COLUMN}>
      <p className={HEADING}>
        Waiting <span className="font-normal text-subtle tabular-nums">{count}</span>
      </p>
      {held.data?.length ? (
        <RequestList requests={held.data} row={row} className={FLUSH} />
      ) : (
        <p className="border-b px-3 py-6 text-center text-sm text-subtle">
          {current ? held.data && 'All clear' : 'The queue cannot be seen right now'}
        </p>
      )}
      <LoadMore list={held} />
      {recent.length > 0 && (
        <>
          <p className={HEADING}>Recent</p>
          <RequestList requests={recent} row={row} className={FLUSH} />
        </>
      )}
    </aside>
  );
}

function ListColumn({ label, query }: { label: string; query: Params }) {
  const { id } = useParams<{ id: string }>();
  const list = useList('/v1/requests', query);
  return (
    <aside aria-label={label} className={COLUMN}>
      <p className={HEADING}>{label}</p>
      <RequestList
        requests={list.data ?? []}
        row={(request) => ({ selected: request.id === id })}
        className={FLUSH}
      />
      <LoadMore list={list} />
    </aside>
  );
}

function Column() {
  const trail = useTrail();
  const isOther = trail?.query && trail.href.startsWith('/history');
  return isOther ? <ListColumn label={trail.label} query={trail.query ?? {}} /> : <QueueColumn />;
}

/** On a wide screen, a request opens beside the queue, or beside the part of the history that it came from. */
export function BesideQueue({ children }: { children: ReactNode }) {
  const wide = useSyncExternalStore(
    onResize,
    () => window.matchMedia(WIDE).matches,
    () => false,
  );
  return (
    <div className="flex flex-1">
      <div className="hidden w-84 shrink-0 border-r min-[85rem]:block">{wide && <Column />}</div>
      {children}
    </div>
  );
}

import clsx from 'clsx';
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '@/lib/core/errors';
import { Button } from './button';
import { TONE_TEXT, type Tone } from './words';

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div
      data-empty
      className="flex flex-col items-center rounded-lg border border-line-strong border-dashed px-6 py-10 text-center"
    >
      {Icon && (
        <span className="mb-3 flex h-11 w-9 items-end justify-center rounded-t-full rounded-b-sm border border-line-strong bg-sunken pb-2.5">
          <Icon aria-hidden className="size-4 text-muted" />
        </span>
      )}
      <p className="font-medium">{title}</p>
      {children && <div className="mt-1 max-w-md text-sm text-subtle">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

const BAR_WIDTHS = ['55%', '38%', '64%', '46%', '58%', '32%'];

export function Loading({ rows = 3 }: { rows?: number }) {
  return (
    <div role="status" aria-label="Loading" className="divide-y rounded-lg border">
      {BAR_WIDTHS.slice(0, rows).map((width) => (
        <div key={width} className="flex h-12 items-center gap-3 px-3">
          <span className="size-4 rounded bg-hover" />
          <span className="h-2.5 rounded bg-hover" style={{ width }} />
        </div>
      ))}
    </div>
  );
}

export function ErrorState({ error, retry }: { error: unknown; retry?: () => void }) {
  return (
    <div role="alert">
      <Empty
        icon={Unplug}
        title="This could not be loaded"
        action={retry && <Button onClick={() => retry()}>Try again</Button>}
      >
        {messageOf(error)}
      </Empty>
    </div>
  );
}

const NOTICES: Record<Tone, { icon: LucideIcon; box: string }> = {
  neutral: { icon: Info, box: 'bg-sunken' },
  info: { icon: Info, box: 'border-info/20 bg-info-soft' },
  ok: { icon: CircleCheck, box: 'border-ok/20 bg-ok-soft' },
  warn: { icon: TriangleAlert, box: 'border-warn/20 bg-warn-soft' },
  danger: { icon: CircleAlert, box: 'border-danger/20 bg-danger-soft' },
};

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = 'neutral', icon, title, action, children }: NoticeProps) {
  const Icon = icon ?? NOTICES[tone].icon;
  return (
    <div
      role={tone === 'danger' ? 'alert' : undefined}
      className={clsx(
        'flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border px-3 py-2.5 text-sm',
        NOTICES[tone].box,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon aria-hidden className={clsx('mt-0.5 size-4 shrink-0', TONE_TEXT[tone])} />
        <div className="wrap-anywhere min-w-0 flex-1">
          {title && <p className="font-medium">{title}</p>}
          {children && <div className={clsx(title && 'text-muted')}>{children}</div>}
        </div>
      </div>
      {action}
    </div>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: unknown; refetch: () => unknown };
  rows?: number;
  children: (data: T) => ReactNode;
}

/** A query's data, or else its loading or error state. */
export function Loaded<T>({ query, rows, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} retry={query.refetch} /> : <Loading rows={rows} />;
}

export function LoadMore({
  list,
}: {
  list: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
}) {
  if (!list.hasNextPage) return null;
  return (
    <Button className="self-center" busy={list.isFetchingNextPage} onClick={() => list.fetchNextPage()}>
      Show more
    </Button>
  );
}

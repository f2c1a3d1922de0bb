'use client';

import clsx from 'clsx';
import { ChevronLeft } from 'lucide-react';
import Link from 'next/link';
import { type ComponentProps, createContext, type ReactNode, use, useEffect, useId } from 'react';

/** The shell listens here, and puts the page's name in the tab's title beside the waiting count. */
export const TitleContext = createContext<(title: string | null) => void>(() => {});

export function usePageTitle(title: string) {
  const setTitle = use(TitleContext);
  useEffect(() => {
    setTitle(title);
    return () => setTitle(null);
  }, [title, setTitle]);
}

/** A page's column: its margins, and the space between its sections. */
export function Page({ wide, className, ...rest }: ComponentProps<'div'> & { wide?: boolean }) {
  return (
    <div
      data-wide={wide}
      className={clsx(
        'mx-auto flex w-full min-w-0 flex-col gap-7 px-4 pt-5 pb-12 md:px-8 md:pt-8',
        wide ? 'max-w-[100rem]' : 'max-w-5xl',
        className,
      )}
      {...rest}
    />
  );
}

interface HeaderProps {
  title: string;
  description?: ReactNode;
  /** Beside the title. */
  badges?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
}

export function PageHeader({ title, description, badges, actions, back }: HeaderProps) {
  usePageTitle(title);
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-48">
        {back && (
          <Link
            href={back.href}
            className="mb-1.5 -ml-1 inline-flex h-6 items-center gap-0.5 text-sm text-subtle hover:text-fg"
          >
            <ChevronLeft aria-hidden className="size-4" />
            {back.label}
          </Link>
        )}
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
          <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
          {badges}
        </div>
        {description && <p className="mt-1 max-w-3xl text-pretty text-muted text-sm">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}

interface SectionProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Section({ title, description, actions, className, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id} className={clsx('flex min-w-0 flex-col gap-2.5', className)}>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <div className={clsx('min-w-0 grow', description && 'basis-56')}>
          <h2 id={id} className="font-semibold text-sm">
            {title}
          </h2>
          {description && <p className="max-w-3xl text-pretty text-sm text-subtle">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** A hairline box. Never put one inside another. */
export function Panel({ className, ...rest }: ComponentProps<'div'>) {
  return <div className={clsx('min-w-0 rounded-lg border p-4', className)} {...rest} />;
}

export function Toolbar({ className, ...rest }: ComponentProps<'div'>) {
  return (
    <div
      className={clsx(
        'flex flex-wrap items-center gap-2 max-md:*:has-[>select]:flex-1 max-md:*:has-[>select]:basis-2/5',
        className,
      )}
      {...rest}
    />
  );
}

export function Facts({ className, ...rest }: ComponentProps<'dl'>) {
  return (
    <dl
      className={clsx(
        'grid grid-cols-[6.5rem_minmax(0,1fr)] gap-x-4 gap-y-2 text-sm md:grid-cols-[8rem_minmax(0,1fr)]',
        className,
      )}
      {...rest}
    />
  );
}

/** A row of `Facts`. It is left out when it has no value. */
export function Fact({ label, children }: { label: ReactNode; children?: ReactNode }) {
  if (children === undefined || children === null || children === false || children === '') return null;
  return (
    <>
      <dt className="wrap-anywhere text-subtle">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}

export function Code({ className, ...rest }: ComponentProps<'code'>) {
  return (
    <code className={clsx('wrap-anywhere rounded bg-hover px-1 py-px text-[0.92em]', className)} {...rest} />
  );
}

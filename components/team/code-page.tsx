'use client';

import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useSyncExternalStore } from 'react';
import type { ApiError } from '@/components/api';
import { EntryFrame } from '@/components/entry/entry-frame';
import { ButtonLink, Loading } from '@/components/ui';

function onHashChange(notify: () => void) {
  window.addEventListener('hashchange', notify);
  return () => window.removeEventListener('hashchange', notify);
}

interface CodePageProps<Offer> {
  title: string;
  /** Looks up the code in the link's fragment. */
  inspect: (code: string) => Promise<Offer>;
  children: (offer: Offer, code: string) => ReactNode;
}

/** A page that a link with a one-time code opens: what the code offers, or why it no longer works. */
export function CodePage<Offer>({ title, inspect, children }: CodePageProps<Offer>) {
  const code = useSyncExternalStore(
    onHashChange,
    () => window.location.hash.slice(1),
    () => null,
  );
  const { data, error } = useQuery<Offer, ApiError>({
    queryKey: [title, code],
    queryFn: () => inspect(code ?? ''),
    enabled: Boolean(code),
    staleTime: Number.POSITIVE_INFINITY,
    retry: false,
  });
  if (data && code) return children(data, code);
  if (!error && code !== '') {
    return (
      <EntryFrame title={title}>
        <Loading rows={1} />
      </EntryFrame>
    );
  }
  return (
    <EntryFrame
      title="This link does not work"
      description={error?.message ?? 'Its code is missing. Open the whole link.'}
      lit={false}
    >
      <ButtonLink href="/sign-in" size="lg">
        Sign in
      </ButtonLink>
    </EntryFrame>
  );
}

'use client';

import { QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { ThemeProvider } from 'next-themes';
import { type ReactNode, useEffect, useState } from 'react';
import { Toaster } from 'sonner';
import { ApiError } from '@/components/api';
import { signInAgain } from '@/components/entry/session';

const isRefusal = (error: unknown) => error instanceof ApiError && error.status >= 400 && error.status < 500;

function makeClient() {
  return new QueryClient({
    // The server may be on this very machine, so being offline is no reason not to try.
    defaultOptions: {
      queries: {
        networkMode: 'always',
        refetchOnReconnect: true,
        retry: (failures, error) => failures < 1 && !isRefusal(error),
      },
    },
    queryCache: new QueryCache({
      onError(error) {
        if (error instanceof ApiError && error.status === 401) signInAgain();
        if (error instanceof ApiError && error.code === 'not_a_member') window.location.assign('/queue');
      },
    }),
  });
}

const TOAST_STYLE = { background: 'var(--raised)', color: 'var(--fg)', borderColor: 'var(--line-strong)' };

export function Providers({ nonce, children }: { nonce?: string; children: ReactNode }) {
  const [client] = useState(makeClient);
  useEffect(() => {
    // There is none over plain HTTP on a LAN address, and the console works without one.
    navigator.serviceWorker?.register('/sw.js').catch(() => {});
  }, []);
  return (
    <ThemeProvider attribute="class" nonce={nonce} disableTransitionOnChange>
      <QueryClientProvider client={client}>
        {children}
        <Toaster position="top-center" className="font-sans!" toastOptions={{ style: TOAST_STYLE }} />
      </QueryClientProvider>
    </ThemeProvider>
  );
}

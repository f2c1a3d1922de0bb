'use client';

import { useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import { getProviders, signIn } from 'next-auth/react';
import { Button, Notice } from '@/components/ui';

const REFUSALS = new Map([
  ['no_tenant', 'That account is not a member here. Ask an admin for an invitation, and open its link.'],
  ['unverified_email', 'The provider has not verified the email address of that account.'],
]);
const FAILED = "Single sign-on did not finish. Try again; the server's log has the cause.";

export function SingleSignOn({ next }: { next: string }) {
  const provider = useQuery({ queryKey: ['providers'], queryFn: getProviders }).data?.oidc;
  const params = useSearchParams();
  if (!provider) return null;
  return (
    <>
      {params.has('error') && (
        <Notice tone="danger">{REFUSALS.get(params.get('code') ?? '') ?? FAILED}</Notice>
      )}
      {/* By script, since pages may post forms only to this server. */}
      <Button size="lg" onClick={() => signIn('oidc', { redirectTo: next })}>
        Sign in with {provider.name}
      </Button>
    </>
  );
}

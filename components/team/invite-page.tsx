'use client';

import { signIn } from 'next-auth/react';
import { api, useAction } from '@/components/api';
import { EntryFrame } from '@/components/entry/entry-frame';
import { loadPage, signInWithPassword } from '@/components/entry/session';
import { Form, typedIn } from '@/components/form';
import { Button, Field, Input, Notice } from '@/components/ui';
import type { AcceptBody, InvitationOffer } from '@/lib/wire/team';
import { CodePage } from './code-page';
import { ROLE_HINTS } from './roles';

const accept = (body: AcceptBody) => api.post('/v1/invitations/accept', body);

function Join({
  offer: { tenant_name, email, role, account, sso },
  code,
}: {
  offer: InvitationOffer;
  code: string;
}) {
  const isNew = account === 'none';
  const bySso = useAction(async () => {
    await accept({ code });
    await signIn('oidc', { redirectTo: '/queue' }, { login_hint: email });
  });
  return (
    <EntryFrame title={`Join ${tenant_name}`} description={`You are invited as ${role}. ${ROLE_HINTS[role]}`}>
      {account !== 'sso' && (
        <Form
          look="entry"
          action={isNew ? 'Create account' : 'Join'}
          submit={async (fields) => {
            const [name, password] = [typedIn(fields, 'name'), typedIn(fields, 'password')];
            const { tenant_id } = await accept({ code, password, name: name.trim() || undefined });
            await signInWithPassword(email, password);
            await api.put('/v1/me/tenant', { tenant_id });
            return loadPage('/queue');
          }}
        >
          <Field label="Email">
            <Input name="email" autoComplete="username" value={email} readOnly />
          </Field>
          {isNew && (
            <Field label="Name" hint="Optional. Shown beside your decisions.">
              <Input name="name" autoComplete="name" maxLength={100} />
            </Field>
          )}
          <Field
            label="Password"
            hint={isNew ? 'At least 10 characters.' : 'The one that you use here already.'}
          >
            <Input
              name="password"
              type="password"
              autoComplete={isNew ? 'new-password' : 'current-password'}
              minLength={isNew ? 10 : undefined}
              required
            />
          </Field>
        </Form>
      )}
      {sso && account !== 'password' && (
        <Button
          size="lg"
          variant={isNew ? 'secondary' : 'primary'}
          busy={bySso.isPending}
          onClick={() => bySso.mutate()}
        >
          Join with {sso}
        </Button>
      )}
      {!sso && account === 'sso' && (
        <Notice tone="warn">
          This account has no password, and single sign-on is off. The server's owner can give it one.
        </Notice>
      )}
    </EntryFrame>
  );
}

export function InvitePage() {
  return (
    <CodePage title="Your invitation" inspect={(code) => api.post('/v1/invitations/inspect', { code })}>
      {(offer, code) => <Join offer={offer} code={code} />}
    </CodePage>
  );
}

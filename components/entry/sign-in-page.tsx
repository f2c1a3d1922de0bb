'use client';

import { useSearchParams } from 'next/navigation';
import { useApi } from '@/components/api';
import { Form, typedIn } from '@/components/form';
import { SingleSignOn } from '@/components/team/single-sign-on';
import { Field, Input, Notice } from '@/components/ui';
import { EntryFrame } from './entry-frame';
import { pathAfterSignIn } from './paths';
import { loadPage, signInWithPassword } from './session';

export function SignInPage() {
  const params = useSearchParams();
  const next = pathAfterSignIn(params.get('next'));
  const setup = useApi('/v1/setup');
  const asksPassword = !setup.data?.passwords_off || params.has('password');
  return (
    <EntryFrame
      title="Sign in to Doorward"
      description={next.startsWith('/requests/') ? 'The request opens next.' : 'Agents propose. You decide.'}
    >
      {setup.data?.needed && (
        <Notice tone="info" title="This server has no accounts yet">
          Open the setup link that it printed when it started.
        </Notice>
      )}
      {asksPassword && (
        <Form
          look="entry"
          action="Sign in"
          submit={async (fields) => {
            await signInWithPassword(typedIn(fields, 'email'), typedIn(fields, 'password'));
            return loadPage(next);
          }}
        >
          <Field label="Email">
            <Input name="email" type="email" autoComplete="username" required autoFocus />
          </Field>
          <Field label="Password">
            <Input name="password" type="password" autoComplete="current-password" required />
          </Field>
        </Form>
      )}
      <SingleSignOn next={next} />
    </EntryFrame>
  );
}

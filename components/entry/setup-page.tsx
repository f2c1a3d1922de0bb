'use client';

import { useSearchParams } from 'next/navigation';
import { api, useApi } from '@/components/api';
import { Form, typedIn } from '@/components/form';
import { ButtonLink, Field, Input } from '@/components/ui';
import { EntryFrame } from './entry-frame';
import { loadPage, signInWithPassword } from './session';

export function SetupPage() {
  const token = useSearchParams().get('token');
  const setup = useApi('/v1/setup');
  if (setup.data?.needed === false) {
    return (
      <EntryFrame title="Doorward is already set up" description="A setup link works once.">
        <ButtonLink href="/sign-in" variant="primary" size="lg">
          Sign in
        </ButtonLink>
      </EntryFrame>
    );
  }
  if (!token) {
    return (
      <EntryFrame
        title="This link has no setup token"
        description="Open the whole link that the server printed when it started."
        lit={false}
      />
    );
  }
  return (
    <EntryFrame
      title="Set up Doorward"
      description="Create the first admin's account. It stays on this server."
    >
      <Form
        look="entry"
        action="Create account"
        submit={async (fields) => {
          const [email, password] = [typedIn(fields, 'email'), typedIn(fields, 'password')];
          await api.post('/v1/setup', {
            token,
            email,
            password,
            name: typedIn(fields, 'name').trim() || undefined,
          });
          await signInWithPassword(email, password);
          return loadPage('/welcome');
        }}
      >
        <Field label="Name" hint="Optional. Shown beside your decisions.">
          <Input name="name" autoComplete="name" maxLength={100} autoFocus />
        </Field>
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" required />
        </Field>
        <Field label="Password" hint="At least 10 characters.">
          <Input name="password" type="password" autoComplete="new-password" minLength={10} required />
        </Field>
      </Form>
    </EntryFrame>
  );
}

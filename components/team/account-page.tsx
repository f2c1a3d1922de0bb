'use client';

import { api, useMe } from '@/components/api';
import { Form, typedIn } from '@/components/form';
import { Button, Code, Confirm, Fact, Facts, Field, humanize, Input, Section } from '@/components/ui';

export function AccountPage() {
  const { name, email, role, tenant, person_id } = useMe();
  return (
    <>
      <Section title="Profile">
        <Facts>
          <Fact label="Email">{email}</Fact>
          <Fact label="Role">{`${humanize(role ?? '')} in ${tenant.name}`}</Fact>
        </Facts>
        <Form
          look="setting"
          action="Save name"
          done="Name saved"
          submit={(fields) => api.patch('/v1/me', { name: typedIn(fields, 'name') })}
        >
          <Field label="Name" hint="Shown beside your decisions.">
            <Input name="name" defaultValue={name} autoComplete="name" maxLength={100} required />
          </Field>
        </Form>
      </Section>
      <Section
        title="Password"
        description={
          <>
            Changing it signs your other devices out. If it is lost, the server's owner runs{' '}
            <Code>doorward reset-password</Code>.
          </>
        }
      >
        <Form
          look="setting"
          action="Change password"
          done="Password changed"
          submit={(fields) =>
            api.put('/v1/me/password', {
              current: typedIn(fields, 'current'),
              password: typedIn(fields, 'password'),
            })
          }
        >
          <Field label="Current password">
            <Input name="current" type="password" autoComplete="current-password" required />
          </Field>
          <Field label="New password" hint="At least 10 characters.">
            <Input name="password" type="password" autoComplete="new-password" minLength={10} required />
          </Field>
        </Form>
      </Section>
      <Section title="Leave this tenant" description="Your past decisions stay in its ledger.">
        <Confirm
          trigger={
            <Button variant="danger" className="self-start">
              Leave tenant
            </Button>
          }
          title={`Leave ${tenant.name}?`}
          description="Your keys there are revoked, your agents' too. To come back you need a new invitation."
          action="Leave"
          danger
          onConfirm={() =>
            api.delete(`/v1/members/${person_id}`).then(() => window.location.assign('/queue'))
          }
        />
      </Section>
    </>
  );
}

'use client';

import { useState } from 'react';
import { api, useAction, useList } from '@/components/api';
import { FormDialog, typedIn } from '@/components/form';
import {
  Button,
  CopyLine,
  Field,
  humanize,
  Input,
  List,
  ListRow,
  RelativeTime,
  Section,
} from '@/components/ui';
import type { Role } from '@/lib/core/vocabulary';
import { ROLE_HINTS, RoleSelect } from './roles';

export function InviteDialog() {
  const [role, setRole] = useState<Role>('operator');
  return (
    <FormDialog
      title="Invite someone"
      action="Create link"
      submit={(fields) => api.post('/v1/invitations', { email: typedIn(fields, 'email'), role })}
      result={({ email, url }) => ({
        title: 'Send them this link',
        description: `Doorward sends no email. The link is for ${email}, works once, lasts 7 days and is shown only now.`,
        content: <CopyLine text={url} />,
      })}
    >
      <Field label="Email">
        <Input name="email" type="email" autoComplete="off" required />
      </Field>
      <Field label="Role" hint={ROLE_HINTS[role]}>
        <RoleSelect value={role} onPick={setRole} />
      </Field>
    </FormDialog>
  );
}

export function OpenInvitations() {
  const open = useList('/v1/invitations').data;
  const withdraw = useAction((id: string) => api.delete(`/v1/invitations/${id}`), {
    done: 'Invitation withdrawn',
  });
  if (!open?.length) return null;
  return (
    <Section title="Open invitations">
      <List>
        {open.map(({ id, email, role, expires_at }) => (
          <ListRow key={id}>
            <div className="wrap-anywhere min-w-0 flex-1">
              <p className="font-medium">{email}</p>
              <p className="text-subtle text-xs">
                {humanize(role)} · expires <RelativeTime at={expires_at} />
              </p>
            </div>
            <Button
              size="sm"
              aria-label={`Withdraw the invitation of ${email}`}
              onClick={() => withdraw.mutate(id)}
            >
              Withdraw
            </Button>
          </ListRow>
        ))}
      </List>
    </Section>
  );
}

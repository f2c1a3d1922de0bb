'use client';

import { Bell, BellOff } from 'lucide-react';
import { useState } from 'react';
import { api, useAction, useCan, useList, useMe } from '@/components/api';
import { switchTenant } from '@/components/entry/session';
import { Form, FormDialog, typedIn } from '@/components/form';
import {
  Badge,
  Button,
  Confirm,
  Field,
  humanize,
  Input,
  List,
  ListRow,
  Loaded,
  Section,
} from '@/components/ui';
import type { Role } from '@/lib/core/vocabulary';
import type { Member } from '@/lib/wire/team';
import { InviteDialog, OpenInvitations } from './invitations';
import { RoleSelect } from './roles';

/** Only those who decide requests need to be reached. */
function Reach({ push, role }: Member) {
  if (!push || (role !== 'operator' && role !== 'admin')) return null;
  if (push === 'on') return <Badge icon={Bell}>Push is on</Badge>;
  return (
    <Badge tone="warn" icon={BellOff}>
      {push === 'failing' ? 'Push is failing' : 'Cannot be reached'}
    </Badge>
  );
}

function Groups({ id, name, groups }: Member) {
  return (
    <FormDialog
      title={`Groups of ${name}`}
      description="Routes name a group as group:NAME, and minimum_mode can be set by group."
      trigger={<Button aria-label={`Groups of ${name}`}>Groups</Button>}
      action="Save groups"
      submit={(fields) =>
        api.patch(`/v1/members/${id}`, {
          groups: typedIn(fields, 'groups')
            .split(/[\s,]+/)
            .filter(Boolean),
        })
      }
    >
      <Field
        label="Groups"
        hint="Separated by commas. Those that single sign-on maps are set again at each sign-in."
      >
        <Input name="groups" defaultValue={groups.join(', ')} placeholder="finance, on-call" />
      </Field>
    </FormDialog>
  );
}

function Controls({ id, name, role }: Member) {
  const path = `/v1/members/${id}` as const;
  const change = useAction((next: Role) => api.patch(path, { role: next }));
  const remove = useAction(() => api.delete(path), { quiet: true });
  // Held until it is confirmed: arrow keys pass through other roles, and a lower one revokes keys for good.
  const [picked, setPicked] = useState(role);
  const isSelf = useMe().person_id === id;
  return (
    <div className="flex items-center gap-2">
      <RoleSelect aria-label={`Role of ${name}`} className="w-28" value={picked} onPick={setPicked} />
      {picked === role ? (
        <Confirm
          trigger={
            <Button className="w-20" disabled={isSelf} aria-label={`Remove ${name}`}>
              Remove
            </Button>
          }
          title={`Remove ${name}?`}
          description="They lose access at once, and every key that they made is revoked, their agents' too. Hand over a shared agent first."
          action="Remove member"
          danger
          onConfirm={remove.mutateAsync}
        />
      ) : (
        <Button
          variant="primary"
          className="w-20"
          aria-label={`Save the role of ${name}`}
          busy={change.isPending}
          onClick={() => change.mutate(picked, { onError: () => setPicked(role) })}
        >
          Save
        </Button>
      )}
    </div>
  );
}

function NewTenant() {
  return (
    <Section
      title="New tenant"
      description="It has its own agents, policy, people and ledger. You become its admin."
    >
      <Form
        look="setting"
        action="Create tenant"
        submit={(fields) => api.post('/v1/tenants', { name: typedIn(fields, 'name') })}
        onDone={({ id }) => switchTenant(id, '/welcome')}
      >
        <Field label="Tenant name">
          <Input name="name" maxLength={100} required />
        </Field>
      </Form>
    </Section>
  );
}

export function TeamPage() {
  const members = useList('/v1/members');
  const [me, isAdmin] = [useMe(), useCan('admin')];
  return (
    <>
      <Section
        title="Members"
        description="A change of role takes effect at once, also for that person's keys. Who decides which requests is set in the policy."
        actions={isAdmin && <InviteDialog />}
      >
        <Loaded query={members}>
          {(all) => (
            <List>
              {all.map((member) => (
                <ListRow key={`${member.id} ${member.role}`} className="flex-wrap">
                  <div className="wrap-anywhere min-w-0 flex-1 basis-60">
                    <p className="flex flex-wrap items-center gap-2 font-medium">
                      {member.name}
                      {member.id === me.person_id && <Badge>You</Badge>}
                      {member.groups.map((group) => (
                        <Badge key={group}>{group}</Badge>
                      ))}
                      <Reach {...member} />
                    </p>
                    <p className="text-subtle text-xs">{member.email}</p>
                  </div>
                  {isAdmin && <Groups {...member} />}
                  {isAdmin ? <Controls {...member} /> : <Badge>{humanize(member.role)}</Badge>}
                </ListRow>
              ))}
            </List>
          )}
        </Loaded>
      </Section>
      {isAdmin && <OpenInvitations />}
      {me.instance_admin && <NewTenant />}
    </>
  );
}

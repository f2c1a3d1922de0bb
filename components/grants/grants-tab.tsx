'use client';

import { Timer } from 'lucide-react';
import Link from 'next/link';
import { api, useAction, useApi, useCan, useList } from '@/components/api';
import { FormDialog, typedIn } from '@/components/form';
import {
  Badge,
  Button,
  Countdown,
  Empty,
  Field,
  humanize,
  Input,
  List,
  Loaded,
  MarkedText,
  Section,
  Select,
} from '@/components/ui';
import type { Grant } from '@/lib/wire/grants';
import { TermsFields, termsIn } from './terms';

function NewGrant() {
  const agents = useList('/v1/agents').data?.filter((agent) => !agent.retired) ?? [];
  function submit(fields: FormData) {
    const given = (name: string) => typedIn(fields, name).trim() || undefined;
    const named = { agent: given('agent'), command: given('command'), tool: given('tool'), if: given('if') };
    return api.post('/v1/grants', { ...named, ...termsIn(fields) });
  }
  return (
    <FormDialog
      title="New grant"
      description="Name a command or a tool."
      action="Grant"
      done="Granted"
      submit={submit}
    >
      <Field label="Agent">
        <Select name="agent" required>
          {agents.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Command" hint="The whole command. * stands for any text.">
        <Input name="command" className="font-mono" placeholder="kubectl -n staging rollout restart *" />
      </Field>
      <Field label="Tool">
        <Input name="tool" className="font-mono" placeholder="restart_service" />
      </Field>
      <Field label="Only if" hint="Optional, in CEL.">
        <Input name="if" className="font-mono" placeholder='input.cluster == "staging"' />
      </Field>
      <TermsFields />
    </FormDialog>
  );
}

function GrantRow({ grant }: { grant: Grant }) {
  const { id, agent, status, used, uses, request_id, last_request_id } = grant;
  const canRevoke = useCan('approve') && status === 'active';
  const revoke = useAction(() => api.delete(`/v1/grants/${id}`), { done: 'Grant revoked' });
  const linkTo = (request: string | null, label: string) =>
    request && (
      <Link className="link" href={`/requests/${request}`} prefetch={false}>
        {label}
      </Link>
    );
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 p-3 text-sm">
      <div className="flex min-w-0 flex-1 basis-64 flex-col gap-1">
        <p className="wrap-anywhere font-mono">
          <MarkedText text={grant.text} />
        </p>
        <p className="wrap-anywhere flex flex-wrap gap-x-3 text-subtle text-xs leading-6">
          <span>
            For {agent.name}, from {grant.made_by}
          </span>
          <span>
            Used {used}
            {uses !== null && ` of ${uses}`}
          </span>
          {linkTo(request_id, 'The exact action')}
          {linkTo(last_request_id, 'Latest use')}
        </p>
      </div>
      {status === 'active' ? (
        <Countdown until={grant.expires_at} className="text-subtle text-xs" />
      ) : (
        <Badge>{humanize(status)}</Badge>
      )}
      {canRevoke && (
        <Button busy={revoke.isPending} onClick={() => revoke.mutate()}>
          Revoke
        </Button>
      )}
    </li>
  );
}

export function GrantsTab() {
  const grants = useApi('/v1/grants', { show: 'recent' }, { live: true });
  const isEnded = ({ status }: Grant) => Number(status !== 'active');
  return (
    <Section
      title="Grants"
      description="An agent may do one thing without asking, for at most 8 hours. A grant lifts only holds that its maker could approve alone."
      actions={useCan('approve') && <NewGrant />}
    >
      <Loaded query={grants}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={Timer} title="No grants this week">
              Make one here, or while you approve a request.
            </Empty>
          ) : (
            <List>
              {items
                .toSorted((a, b) => isEnded(a) - isEnded(b))
                .map((grant) => (
                  <GrantRow key={grant.id} grant={grant} />
                ))}
            </List>
          )
        }
      </Loaded>
    </Section>
  );
}

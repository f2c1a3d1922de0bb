'use client';

import { Webhook as WebhookIcon } from 'lucide-react';
import { toast } from 'sonner';
import { api, useAction, useCan, useList } from '@/components/api';
import { FormDialog, typedIn } from '@/components/form';
import {
  Badge,
  Button,
  Checkbox,
  Confirm,
  CopyLine,
  Dialog,
  Empty,
  Field,
  Input,
  List,
  ListRow,
  Loaded,
  Section,
  Select,
  Switch,
} from '@/components/ui';
import {
  ALL_EVENTS,
  CHANGE_EVENTS,
  MACHINE_EVENTS,
  type NewWebhook,
  WEBHOOK_EVENTS,
  type Webhook,
} from '@/lib/wire/notifications';
import { DeliveryLog, eventWord } from './delivery-log';

const showSecret = ({ format, secret }: NewWebhook) =>
  format === 'slack'
    ? { title: 'Slack is connected', description: 'Use Test to post a first message.' }
    : {
        title: 'Copy the signing secret',
        description: 'It is shown only now. Any Standard Webhooks library verifies a delivery with it.',
        content: <CopyLine text={secret} />,
      };

const EVENT_GROUPS = [
  ['When a request is', WEBHOOK_EVENTS],
  ["When a machine's hooks are", MACHINE_EVENTS],
  ['When settings change', CHANGE_EVENTS],
] as const;

const settingsIn = (fields: FormData) => ({
  name: typedIn(fields, 'name'),
  format: fields.get('format') === 'slack' ? ('slack' as const) : ('standard' as const),
  events: ALL_EVENTS.filter((event) => fields.getAll('events').includes(event)),
});

function WebhookFields({ webhook }: { webhook?: Webhook }) {
  const chosen: readonly string[] = webhook?.events ?? WEBHOOK_EVENTS;
  return (
    <>
      <Field label="Name">
        <Input name="name" maxLength={100} placeholder="Optional" defaultValue={webhook?.name ?? ''} />
      </Field>
      <Field label="Address" hint="A private network is refused unless the server's owner allows it.">
        <Input
          name="url"
          type="url"
          placeholder={webhook ? `Unchanged, at ${webhook.host}` : 'https://'}
          autoComplete="off"
          required={!webhook}
        />
      </Field>
      <Field label="Format">
        <Select name="format" defaultValue={webhook?.format}>
          <option value="standard">Signed JSON (Standard Webhooks)</option>
          <option value="slack">Slack message (incoming webhook)</option>
        </Select>
      </Field>
      {EVENT_GROUPS.map(([legend, events]) => (
        <fieldset key={legend} className="grid grid-cols-2 gap-2.5">
          <legend className="mb-2 font-medium text-sm">{legend}</legend>
          {events.map((event) => (
            <Checkbox
              key={event}
              name="events"
              value={event}
              label={eventWord(event)}
              defaultChecked={chosen.includes(event)}
            />
          ))}
        </fieldset>
      ))}
    </>
  );
}

function NewWebhookDialog() {
  return (
    <FormDialog
      title="New webhook"
      action="Add webhook"
      submit={(fields) => api.post('/v1/webhooks', { ...settingsIn(fields), url: typedIn(fields, 'url') })}
      result={showSecret}
    >
      <WebhookFields />
    </FormDialog>
  );
}

function WebhookRow(webhook: Webhook) {
  const { id, name, host, format, events, enabled } = webhook;
  const path = `/v1/webhooks/${id}` as const;
  const turn = useAction((on: boolean) => api.patch(path, { enabled: on }));
  const remove = useAction(() => api.delete(path), { quiet: true });
  const test = useAction(() => api.post(`${path}/test`), {
    onSuccess: ({ error }) => (error ? toast.error(error) : toast.success('The test was delivered')),
  });
  return (
    <ListRow className="flex-wrap">
      <Switch
        aria-label={`Send to ${name ?? host}`}
        checked={enabled}
        onCheckedChange={(on) => turn.mutate(on)}
      />
      <div className="wrap-anywhere min-w-0 flex-1 basis-56">
        <p className="flex flex-wrap items-center gap-2 font-medium">
          {name ?? host}
          {name && <span className="font-normal text-subtle">{host}</span>}
          <Badge>{format === 'slack' ? 'Slack' : 'Signed JSON'}</Badge>
          {!enabled && <Badge>Off</Badge>}
        </p>
        <p className="text-subtle text-xs">{events.map(eventWord).join(', ')}</p>
      </div>
      <div className="flex flex-wrap gap-2">
        <Button size="sm" busy={test.isPending} onClick={() => test.mutate()}>
          Test
        </Button>
        <FormDialog
          trigger={<Button size="sm">Edit</Button>}
          title={`Edit ${name ?? host}`}
          action="Save"
          submit={(fields) =>
            api.patch(path, { ...settingsIn(fields), url: typedIn(fields, 'url') || undefined })
          }
        >
          <WebhookFields webhook={webhook} />
        </FormDialog>
        <Dialog
          wide
          title={`Deliveries to ${host}`}
          description="Of the last 30 days."
          trigger={<Button size="sm">Deliveries</Button>}
        >
          <DeliveryLog webhookId={id} />
        </Dialog>
        {format !== 'slack' && (
          <FormDialog
            trigger={<Button size="sm">Rotate secret</Button>}
            title={`Rotate the secret of ${host}?`}
            description="From now on deliveries are signed with a new secret, retries too."
            action="Rotate secret"
            submit={() => api.post(`${path}/rotate`)}
            result={showSecret}
          />
        )}
        <Confirm
          trigger={<Button size="sm">Delete</Button>}
          title={`Delete the webhook to ${host}?`}
          description="Its log goes too, and what is still waiting is not sent."
          action="Delete webhook"
          danger
          onConfirm={remove.mutateAsync}
        />
      </div>
    </ListRow>
  );
}

export function WebhooksPage() {
  const isAdmin = useCan('admin');
  const webhooks = useList('/v1/webhooks', {}, { enabled: isAdmin });
  return (
    <Section
      title="Webhooks"
      description="Tell Slack or a system of your own when a request is held or decided, or settings change. A message quotes nothing from a request."
      actions={isAdmin && <NewWebhookDialog />}
    >
      {isAdmin ? (
        <Loaded query={webhooks}>
          {(all) =>
            all.length > 0 ? (
              <List>
                {all.map((webhook) => (
                  <WebhookRow key={webhook.id} {...webhook} />
                ))}
              </List>
            ) : (
              <Empty icon={WebhookIcon} title="No webhooks yet">
                Add a Slack incoming webhook, or an address of your own.
              </Empty>
            )
          }
        </Loaded>
      ) : (
        <Empty icon={WebhookIcon} title="Only admins manage webhooks" />
      )}
    </Section>
  );
}

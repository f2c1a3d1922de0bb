'use client';

import { toast } from 'sonner';
import { api, useAction, useApi } from '@/components/api';
import { FormDialog, typedIn } from '@/components/form';
import {
  Button,
  Code,
  Confirm,
  CopyButton,
  Fact,
  Facts,
  Field,
  Input,
  Notice,
  Panel,
  plural,
  Section,
  Toolbar,
} from '@/components/ui';
import { routingSection } from '@/lib/policy/sections/routing';
import type { Slack, SlackChannel } from '@/lib/wire/slack';

const PATH = '/v1/slack';

const routeWord = (route: string) => (route === '*' ? 'Any other hold' : `Route ${route}`);

function TokensDialog({ manifest, app }: Slack) {
  return (
    <FormDialog
      title={app ? "Replace Slack's tokens" : 'Connect Slack'}
      trigger={<Button>{app ? 'Replace tokens' : 'Connect Slack'}</Button>}
      action="Connect"
      done="Slack is connected"
      submit={(fields) =>
        api.put(PATH, { bot_token: typedIn(fields, 'bot_token'), app_token: typedIn(fields, 'app_token') })
      }
    >
      {!app && (
        <div className="flex flex-col gap-2 text-sm">
          <p>
            <a className="link" href="https://api.slack.com/apps?new_app=1" target="_blank" rel="noreferrer">
              Create a Slack app
            </a>{' '}
            from this manifest, and install it to your workspace.
          </p>
          <div className="flex items-start gap-1 rounded-md border bg-sunken p-1.5">
            <textarea
              readOnly
              aria-label="Manifest"
              rows={5}
              value={manifest}
              className="min-w-0 flex-1 resize-none font-mono text-xs"
            />
            <CopyButton text={manifest} label="Copy the manifest" />
          </div>
        </div>
      )}
      <Field label="Bot token" hint="Under OAuth & Permissions.">
        <Input name="bot_token" type="password" placeholder="xoxb-" autoComplete="off" required />
      </Field>
      <Field
        label="App-level token"
        hint="Make one under Basic Information, with the scope connections:write."
      >
        <Input name="app_token" type="password" placeholder="xapp-" autoComplete="off" required />
      </Field>
    </FormDialog>
  );
}

function ChannelsDialog({ channels }: { channels: SlackChannel[] }) {
  const policy = useApi('/v1/policy').data;
  const named = routingSection.safeParse(policy?.document.routing).data?.routes.map(({ id }) => id) ?? [];
  const routes = [...new Set([...named, ...channels.map(({ route }) => route), '*'])];
  return (
    <FormDialog
      title="Channels"
      description="A hold with a channel goes there, where everyone can read its action. Others go to each decider. Invite Doorward to the channel, and copy its ID from the channel's details."
      trigger={<Button>Channels</Button>}
      action="Save"
      submit={(fields) =>
        api.patch(PATH, {
          channels: routes
            .map((route) => ({ route, channel: typedIn(fields, route).trim() }))
            .filter(({ channel }) => channel),
        })
      }
    >
      {routes.map((route) => (
        <Field key={route} label={routeWord(route)}>
          <Input
            name={route}
            placeholder="Direct messages"
            defaultValue={channels.find((each) => each.route === route)?.channel}
          />
        </Field>
      ))}
    </FormDialog>
  );
}

export function SlackAppSection() {
  const { data } = useApi(PATH, undefined, { refetchInterval: 10_000 });
  const disconnect = useAction(() => api.delete(PATH), { quiet: true });
  const test = useAction(() => api.post(`${PATH}/test`), {
    onSuccess({ sent, errors }) {
      if (errors.length > 0) toast.error(errors.join(' '));
      else if (sent > 0) toast.success(`Sent ${plural(sent, 'message')}`);
      else toast.error('Link yourself or choose a channel first.');
    },
  });
  if (!data) return null;
  const { app } = data;
  return (
    <Section
      title="Slack app"
      description="Posts each hold to Slack, with its masked action and buttons to approve and deny. It needs no public address."
    >
      {app && (
        <Panel>
          <Facts>
            <Fact label="Workspace">{app.workspace}</Fact>
            <Fact label="Linked">
              {app.linked.map(({ name, slack_name }) => `${name} (@${slack_name})`).join(', ') ||
                'Nobody yet'}
            </Fact>
            {app.channels.map(({ route, channel }) => (
              <Fact key={route} label={routeWord(route)}>
                <Code>{channel}</Code>
              </Fact>
            ))}
          </Facts>
        </Panel>
      )}
      {app?.last_error && <Notice tone="warn">{app.last_error}</Notice>}
      <Toolbar>
        {app && (
          <>
            <ChannelsDialog channels={app.channels} />
            <Button busy={test.isPending} onClick={() => test.mutate()}>
              Test
            </Button>
          </>
        )}
        <TokensDialog {...data} />
        {app && (
          <Confirm
            trigger={<Button>Disconnect</Button>}
            title="Disconnect Slack?"
            description="Everyone is unlinked. Messages that are in Slack stay as they are, and their buttons stop working."
            action="Disconnect Slack"
            danger
            onConfirm={disconnect.mutateAsync}
          />
        )}
      </Toolbar>
    </Section>
  );
}

'use client';

import { api, useAction, useApi } from '@/components/api';
import { FormDialog, typedIn } from '@/components/form';
import {
  Button,
  Checkbox,
  Confirm,
  Fact,
  Facts,
  Field,
  formatCount,
  Input,
  Notice,
  Panel,
  Section,
  Textarea,
} from '@/components/ui';

const PATH = '/v1/log-stream';

function headersIn(text: string): Record<string, string> {
  const pairs = text.split('\n').flatMap((line, index) => {
    const [, name, value] = /^\s*([\w-]+)\s*[:=](.*)$/.exec(line.trimEnd()) ?? [];
    if (line.trim() && !name) throw new Error(`Line ${index + 1} of the headers must read "Name: value".`);
    return name ? [[name, value?.trim()]] : [];
  });
  return Object.fromEntries(pairs);
}

export function LogStreamSection({ head }: { head: number }) {
  const { data } = useApi(PATH, undefined, { refetchInterval: 5000 });
  const stop = useAction(() => api.delete(PATH), { quiet: true });
  const stream = data?.stream;
  return (
    <Section
      title="Stream to OpenTelemetry"
      description="Sends every entry to your collector or SIEM as an OTLP log, in order, and catches up after an outage."
      actions={
        <>
          <FormDialog
            title="Stream the ledger"
            description="Entries hold masked commands and reasons. Erasure here does not reach the receiver."
            trigger={<Button disabled={!data}>{stream ? 'Change' : 'Set up'}</Button>}
            action="Stream"
            submit={async (fields) =>
              api.put(PATH, {
                url: typedIn(fields, 'url'),
                headers: headersIn(typedIn(fields, 'headers')),
                after: fields.has('only_new') ? head : undefined,
              })
            }
          >
            <Field
              label="OTLP/HTTP endpoint"
              hint="A private network is refused unless the server's owner allows it."
            >
              <Input name="url" type="url" placeholder="https://collector.example.com:4318" required />
            </Field>
            <Field label="Headers" hint="One on each line. They are not shown again.">
              <Textarea
                code
                name="headers"
                rows={2}
                placeholder="Authorization: Bearer …"
                autoComplete="off"
              />
            </Field>
            <Checkbox name="only_new" label="Leave out the entries until now" />
          </FormDialog>
          {stream && (
            <Confirm
              trigger={<Button>Stop</Button>}
              title={`Stop streaming to ${stream.host}?`}
              description="What it has not taken yet is not sent."
              action="Stop streaming"
              danger
              onConfirm={stop.mutateAsync}
            />
          )}
        </>
      }
    >
      {stream && (
        <Panel>
          <Facts>
            <Fact label="Receiver">{stream.host}</Fact>
            <Fact label="Sent">Up to entry {formatCount(stream.sent_seq)}</Fact>
            <Fact label="Waiting">{formatCount(stream.behind)}</Fact>
          </Facts>
        </Panel>
      )}
      {stream?.last_error && <Notice tone="warn">{stream.last_error} Doorward keeps trying.</Notice>}
    </Section>
  );
}

'use client';

import Link from 'next/link';
import { api, useAction, useList } from '@/components/api';
import {
  Badge,
  Button,
  Empty,
  formatTime,
  humanize,
  List,
  ListRow,
  Loaded,
  LoadMore,
  plural,
  RelativeTime,
} from '@/components/ui';
import type { Delivery } from '@/lib/wire/notifications';

const TONES = { pending: 'warn', delivered: 'ok', failed: 'danger' } as const;

const CHANGE_WORDS: Partial<Record<Delivery['event'], string>> = {
  'agent.changed': "Agent's mode or pause",
  'tenant.paused': 'All agents paused',
  'tenant.resumed': 'All agents resumed',
};

export const eventWord = (event: Delivery['event']) =>
  CHANGE_WORDS[event] ?? humanize(event.replace(/^(request|machine|webhook)\./, '').replace('.', ' '));

function DeliveryRow({ delivery, webhookId }: { delivery: Delivery; webhookId: string }) {
  const { id, event, request_id, status, attempts, error, created_at, next_attempt_at } = delivery;
  const resend = useAction(() => api.post(`/v1/webhooks/${webhookId}/deliveries/${id}/resend`));
  return (
    <ListRow>
      <div className="wrap-anywhere min-w-0 flex-1">
        <p className="flex flex-wrap items-center gap-2">
          {request_id ? (
            <Link className="link" href={`/requests/${request_id}`} prefetch={false}>
              {eventWord(event)}
            </Link>
          ) : (
            eventWord(event)
          )}
          <Badge tone={TONES[status]}>{humanize(status)}</Badge>
          <RelativeTime at={created_at} className="text-subtle text-xs" />
        </p>
        {error && (
          <p className="text-subtle text-xs">
            {error} Tried {plural(attempts, 'time')}.
            {next_attempt_at && ` Next try: ${formatTime(next_attempt_at)}.`}
          </p>
        )}
      </div>
      {error && (
        <Button size="sm" busy={resend.isPending} onClick={() => resend.mutate()}>
          Send again
        </Button>
      )}
    </ListRow>
  );
}

export function DeliveryLog({ webhookId }: { webhookId: string }) {
  const log = useList(`/v1/webhooks/${webhookId}/deliveries`, {}, { refetchInterval: 5000 });
  return (
    <>
      <Loaded query={log}>
        {(all) =>
          all.length > 0 ? (
            <List>
              {all.map((delivery) => (
                <DeliveryRow key={delivery.id} delivery={delivery} webhookId={webhookId} />
              ))}
            </List>
          ) : (
            <Empty title="Nothing has been sent yet" />
          )
        }
      </Loaded>
      <LoadMore list={log} />
    </>
  );
}

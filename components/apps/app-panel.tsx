'use client';

import Link from 'next/link';
import { useApi } from '@/components/api';
import {
  Badge,
  Fact,
  Facts,
  humanize,
  List,
  ListRow,
  Loaded,
  MarkedText,
  RelativeTime,
  rowLinkClass,
  Section,
  StatusBadge,
} from '@/components/ui';
import type { Tone } from '@/components/ui/words';
import type { App } from '@/lib/wire/apps';
import type { Target } from '@/lib/wire/frames';
import type { ResultStatus } from '@/lib/wire/geometra';
import { RiskBadge } from './badges';
import { FrameView } from './frame-view';
import { ReplayDownload } from './replay-download';

export const REFRESH_MS = 3000;

const STATUS_TONES: Partial<Record<ResultStatus, Tone>> = {
  awaiting_approval: 'warn',
  unknown: 'warn',
  executing: 'info',
  completed: 'ok',
  failed: 'danger',
  denied: 'danger',
};

function ActionRow({ target }: { target: Target }) {
  return (
    <li className="flex flex-col gap-0.5 px-3 py-2.5 text-sm">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <MarkedText text={target.title} prose className="mr-auto font-medium" />
        {!target.enabled && <Badge>Disabled</Badge>}
        <RiskBadge risk={target.risk} />
      </div>
      <MarkedText text={target.id} className="text-subtle text-xs" />
      {target.description && <MarkedText text={target.description} prose className="text-muted" />}
      {target.contract.owner && (
        <MarkedText text={`Owner: ${target.contract.owner}`} prose className="text-subtle" />
      )}
    </li>
  );
}

function Activity({ app }: { app: string }) {
  const options = { live: true, refetchInterval: REFRESH_MS };
  const activity = useApi(`/v1/apps/${app}/actions`, {}, options);
  return (
    <Loaded query={activity}>
      {({ items }) =>
        items.length === 0 ? (
          <p className="text-sm text-subtle">No agent has requested anything here yet.</p>
        ) : (
          <List>
            {items.map(({ request_id, action_id, agent, status, requested_at }) => (
              <ListRow key={request_id}>
                <Link href={`/requests/${request_id}`} className={`${rowLinkClass} mr-auto min-w-0`}>
                  <MarkedText text={action_id} />
                </Link>
                <MarkedText text={agent} prose className="text-subtle max-md:hidden" />
                {status === 'awaiting_approval' ? (
                  <StatusBadge status="held" />
                ) : (
                  <Badge tone={STATUS_TONES[status]}>{humanize(status)}</Badge>
                )}
                <RelativeTime at={requested_at} className="shrink-0 text-subtle" />
              </ListRow>
            ))}
          </List>
        )
      }
    </Loaded>
  );
}

export function AppPanel({ app }: { app: App }) {
  const current = useApi('/frame', { app: app.name }, { refetchInterval: REFRESH_MS });
  return (
    <>
      <Section title={app.name} actions={<ReplayDownload app={app} />}>
        <Facts>
          <Fact label="Status">
            {app.listening ? (
              <Badge tone="ok">Connected</Badge>
            ) : (
              <span className="flex flex-wrap items-center gap-2 text-muted">
                <Badge>Not connected</Badge> Nothing runs until it asks for work.
              </span>
            )}
          </Fact>
          <Fact label="Route">{app.route && <MarkedText text={app.route} />}</Fact>
          <Fact label="Frame">
            <MarkedText text={app.frame_id} />, <RelativeTime at={app.published_at} />
          </Fact>
        </Facts>
      </Section>
      <Loaded query={current}>
        {({ frame }) =>
          frame && (
            <div className="grid grid-cols-1 items-start gap-7 lg:grid-cols-[3fr_2fr]">
              <Section title="Current frame">
                <FrameView frame={frame} />
              </Section>
              <Section title="Actions">
                {frame.actions.length === 0 ? (
                  <p className="text-sm text-subtle">This frame offers none.</p>
                ) : (
                  <List>
                    {frame.actions.map((target) => (
                      <ActionRow key={target.id} target={target} />
                    ))}
                  </List>
                )}
              </Section>
            </div>
          )
        }
      </Loaded>
      <Section title="Latest requests">
        <Activity app={app.name} />
      </Section>
    </>
  );
}

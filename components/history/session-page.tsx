'use client';

import { Scale, SearchX } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { api, useAction, useFilters, useList } from '@/components/api';
import { useRowKeys } from '@/components/queue/steady-list';
import { ListSource } from '@/components/queue/trail';
import {
  Button,
  Empty,
  formatTime,
  Loaded,
  LoadMore,
  MarkedText,
  Notice,
  Page,
  PageHeader,
  plural,
  Tabs,
  useShortcut,
} from '@/components/ui';
import type { SessionReplay } from '@/lib/wire/traces';
import { SessionReceipt } from './session-receipt';
import { Story } from './story';

const BACK = { href: '/history?view=sessions', label: 'Sessions' };
const PAGE_SIZE = 200;

function ReplayNotice({
  replay: { policy_version, judged, skipped, complete, changes },
}: {
  replay: SessionReplay;
}) {
  const steps = `${complete ? '' : 'the first '}${plural(judged, 'step')}`;
  const title =
    changes.length > 0
      ? `Today's policy would decide ${changes.length} of ${steps} differently`
      : `Today's policy would decide ${steps} the same way`;
  return (
    <Notice tone={changes.length > 0 ? 'info' : 'ok'} icon={Scale} title={title}>
      Judged by version {policy_version}. Nothing was run or recorded.
      {skipped > 0 && ` ${plural(skipped, 'step')} could not be judged again.`}
    </Notice>
  );
}

function Session({ session }: { session: { session_id: string; agent_id: string } }) {
  const router = useRouter();
  const [{ view }, setView] = useFilters('view');
  const query = { ...session, order: 'oldest', limit: PAGE_SIZE };
  const list = useList('/v1/requests', query);
  const replay = useAction(() => api.get('/v1/sessions/replay', session), {
    onSuccess: () => setView({ view: '' }),
  });
  const first = list.data?.[0];
  useRowKeys(list);
  useShortcut('escape', () => router.push(BACK.href));

  const story = (
    <div className="flex flex-col gap-3">
      <div role="status" className="empty:hidden">
        {replay.data && <ReplayNotice replay={replay.data} />}
      </div>
      <ListSource value={{ query, label: 'Session' }}>
        <Story requests={list.data ?? []} changes={replay.data?.changes} />
      </ListSource>
      <LoadMore list={list} />
    </div>
  );
  return (
    <Page className="gap-4!">
      <PageHeader
        title={first ? `A session of ${first.agent.name}` : 'Session'}
        back={BACK}
        description={
          <>
            {first && `Began ${formatTime(first.created_at)} · `}
            <MarkedText text={session.session_id} className="text-xs" />
          </>
        }
        actions={
          <Button icon={Scale} disabled={!first} busy={replay.isPending} onClick={() => replay.mutate()}>
            Judge it all under today's policy
          </Button>
        }
      />
      <Loaded query={list} rows={6}>
        {() =>
          first ? (
            <Tabs
              label="Story and receipt"
              value={view === 'receipt' ? view : 'story'}
              onChange={(next) => setView({ view: next === 'story' ? '' : next })}
              tabs={[
                { value: 'story', label: 'Story', content: story },
                { value: 'receipt', label: 'Receipt', content: <SessionReceipt session={session} /> },
              ]}
            />
          ) : (
            <Missing />
          )
        }
      </Loaded>
    </Page>
  );
}

const Missing = () => (
  <Empty icon={SearchX} title="No such session">
    Check that the link is whole, and that you are in the right tenant.
  </Empty>
);

export function SessionPage() {
  const [session] = useFilters('session_id', 'agent_id');
  if (session.session_id) return <Session key={JSON.stringify(session)} session={session} />;
  return (
    <Page>
      <PageHeader title="Session" back={BACK} />
      <Missing />
    </Page>
  );
}

'use client';

import { Download } from 'lucide-react';
import { DownloadLink, useApi, useCan, useFilters } from '@/components/api';
import {
  Badge,
  Kbd,
  Loaded,
  Notice,
  Page,
  PageHeader,
  plural,
  Select,
  Switch,
  Tabs,
  Toolbar,
  useShortcut,
} from '@/components/ui';
import type { Desk } from '@/lib/wire/labels';
import { AgreementTab } from './agreement';
import { Batches, BatchProgress, NewBatch } from './batches';
import { PastLabels } from './past-labels';
import { Workbench } from './workbench';

function DeskTab({ desk }: { desk: Desk }) {
  const [filters, setFilters] = useFilters('batch', 'request', 'teacher');
  const batch = desk.batches.find(({ id }) => id === filters.batch);
  const askTeacher = filters.teacher === 'on' && desk.teacher !== null;
  const toggleTeacher = () => setFilters({ teacher: askTeacher ? '' : 'on' });
  useShortcut('t', toggleTeacher, { enabled: desk.teacher !== null });
  return (
    <div className="flex flex-col gap-3">
      <Toolbar className="gap-x-4">
        <div className="max-w-64">
          <Select
            aria-label="Batch"
            value={batch?.id ?? ''}
            onChange={(event) => setFilters({ batch: event.target.value })}
          >
            <option value="">All requests</option>
            {desk.batches.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </div>
        {batch ? (
          <BatchProgress batch={batch} />
        ) : (
          <p className="text-sm text-subtle tabular-nums">{plural(desk.labelled, 'request')} labelled</p>
        )}
        <div className="flex items-center gap-2 md:ml-auto">
          <Switch
            label="Ask LLM"
            disabled={!desk.teacher}
            checked={askTeacher}
            onCheckedChange={toggleTeacher}
          />
          {desk.teacher ? (
            <Kbd>T</Kbd>
          ) : (
            <span className="text-subtle text-xs">needs DOORWARD_TEACHER_MODEL</span>
          )}
        </div>
      </Toolbar>
      <Workbench
        key={filters.batch}
        batchId={filters.batch || undefined}
        opened={filters.request || undefined}
        askTeacher={askTeacher}
        onMovedOn={() => filters.request && setFilters({ request: '' })}
      />
    </div>
  );
}

function LabelTabs({ desk }: { desk: Desk }) {
  const [{ tab }, setFilters] = useFilters('tab', 'batch', 'request');
  const open = (request: string) => setFilters({ tab: '', request });
  const agreement = <>Agreement {desk.disputed > 0 && <Badge tone="warn">{desk.disputed}</Badge>}</>;
  const tabs = [
    { value: 'desk', label: 'Desk', content: <DeskTab desk={desk} /> },
    {
      value: 'batches',
      label: 'Batches',
      content: <Batches batches={desk.batches} onOpen={(batch) => setFilters({ tab: '', batch })} />,
    },
    { value: 'mine', label: 'Your labels', content: <PastLabels onOpen={open} /> },
    { value: 'agreement', label: agreement, content: <AgreementTab onOpen={open} /> },
  ];
  return (
    <Tabs
      label="Labels"
      tabs={tabs}
      value={tabs.some(({ value }) => value === tab) ? tab : 'desk'}
      onChange={(value) => setFilters({ tab: value, request: '', ...(value === 'batches' && { batch: '' }) })}
    />
  );
}

export function LabelsPage() {
  const query = useApi('/v1/desk');
  const [, setFilters] = useFilters('tab', 'batch', 'request');
  const canLabel = useCan('label');
  const actions = (
    <>
      <DownloadLink path="/v1/dataset">
        <Download aria-hidden className="size-3.5" />
        Export dataset
      </DownloadLink>
      {canLabel && <NewBatch onCreated={(batch) => setFilters({ tab: '', request: '', batch })} />}
    </>
  );
  return (
    <Page wide className="gap-3!">
      <PageHeader title="Labels" actions={actions} />
      {canLabel ? (
        <Loaded query={query}>{(desk) => <LabelTabs desk={desk} />}</Loaded>
      ) : (
        <>
          <Notice>Labelling needs the reviewer role or a higher one.</Notice>
          <AgreementTab />
        </>
      )}
    </Page>
  );
}

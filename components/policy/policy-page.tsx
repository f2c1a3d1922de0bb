'use client';

import { PencilLine } from 'lucide-react';
import { useState } from 'react';
import { useApi, useCan, useFilters, useMe } from '@/components/api';
import { GrantsTab } from '@/components/grants/grants-tab';
import { Badge, Button, Confirm, Loaded, Notice, Page, PageHeader, plural, Tabs } from '@/components/ui';
import type { PolicyVersionDetail } from '@/lib/wire/policy';
import { Editor } from './editor';
import { PublishDialog } from './publish-dialog';
import { RulesTab } from './rules-tab';
import { TryBox } from './try-box';
import { type Draft, useDraft } from './use-draft';
import { Versions } from './versions';
import { PolicyWarnings } from './warnings';

const TABS = ['rules', 'editor', 'try', 'grants', 'versions'];

function DraftBar({ draft, onReview }: { draft: Draft; onReview: () => void }) {
  const faults = draft.errors.length;
  return (
    <div className="sticky bottom-[calc(var(--tab-bar,0px)+0.75rem)] z-20 rounded-lg bg-surface shadow-float">
      <Notice
        tone={faults > 0 ? 'warn' : 'neutral'}
        icon={PencilLine}
        title="Your draft is not published"
        action={
          <div className="flex gap-2">
            <Confirm
              trigger={<Button>Discard</Button>}
              title="Discard the draft?"
              description="The live policy stays as it is."
              action="Discard"
              danger
              onConfirm={draft.discard}
            />
            <Button variant="primary" disabled={faults > 0 || draft.checking} onClick={onReview}>
              Review and publish
            </Button>
          </div>
        }
      >
        {faults > 0 && `It has ${plural(faults, 'error')}, shown in the editor.`}
      </Notice>
    </div>
  );
}

function Workbench({ live }: { live: PolicyVersionDetail }) {
  const [{ tab }, setFilters] = useFilters('tab');
  const [reviewing, setReviewing] = useState(false);
  const draft = useDraft(live);
  const canEdit = useCan('admin');
  const review = () => setReviewing(true);
  return (
    <>
      <PolicyWarnings document={live.document} />
      <Tabs
        label="Policy"
        value={TABS.includes(tab) ? tab : 'rules'}
        onChange={(next) => setFilters({ tab: next === 'rules' ? '' : next })}
        tabs={[
          { value: 'rules', label: 'Rules', content: <RulesTab draft={draft} onReview={review} /> },
          { value: 'editor', label: canEdit ? 'Editor' : 'YAML', content: <Editor draft={draft} /> },
          { value: 'try', label: 'Try', content: <TryBox draft={draft} /> },
          { value: 'grants', label: 'Grants', content: <GrantsTab /> },
          {
            value: 'versions',
            label: 'Versions',
            content: <Versions live={live} draft={draft} onReview={review} />,
          },
        ]}
      />
      {canEdit && draft.changed && <DraftBar draft={draft} onReview={review} />}
      {reviewing && <PublishDialog live={live} draft={draft} onClose={() => setReviewing(false)} />}
    </>
  );
}

export function PolicyPage() {
  const live = useApi('/v1/policy/versions/live', {}, { live: true });
  const { tenant } = useMe();
  return (
    <Page>
      <PageHeader
        title="Policy"
        badges={live.data && <Badge>Version {live.data.version}</Badge>}
        description="What goes through, what waits for a person and what is blocked. A change is tested on past requests before it goes live."
      />
      <Loaded query={live}>{(data) => <Workbench key={tenant.id} live={data} />}</Loaded>
    </Page>
  );
}

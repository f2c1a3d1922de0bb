'use client';

import type { ReactNode } from 'react';
import { api, useAction, useApi, useCan } from '@/components/api';
import {
  Badge,
  Button,
  Code,
  Confirm,
  Dialog,
  JsonView,
  List,
  ListRow,
  Loaded,
  Notice,
  Page,
  PageHeader,
  RelativeTime,
  rowLinkClass,
  Tabs,
} from '@/components/ui';
import type { EntryType, RegistryView } from '@/lib/wire/registry';
import { ImportDialog } from './import-dialog';
import { DataClasses, LevelBadge, listOf, wordFor } from './words';

interface EntryProps {
  type: EntryType;
  id: string;
  title: string;
  entry: { document: object; built_in: boolean };
  note: ReactNode;
  children: ReactNode;
}

/** A row that opens its whole document. */
function Entry({ type, id, title, entry, note, children }: EntryProps) {
  const removable = useCan('admin') && !entry.built_in;
  const remove = useAction(() => api.delete(`/v1/registry/${type}/${encodeURIComponent(id)}`), {
    quiet: true,
    done: `Removed ${id}`,
  });
  return (
    <ListRow className="flex-wrap items-start gap-y-2 py-2.5">
      <div className="wrap-anywhere min-w-0 flex-1 basis-64">
        <div className="flex flex-wrap items-center gap-x-2">
          <Dialog
            wide
            title={title}
            description={<Code>{id}</Code>}
            trigger={
              <button type="button" className={`${rowLinkClass} text-left font-medium`}>
                {title}
              </button>
            }
          >
            <JsonView value={entry.document} />
            {removable && (
              <Confirm
                danger
                trigger={<Button className="self-start">Remove</Button>}
                title={`Remove ${id}?`}
                description="Runs and calls that need it will be refused. Past runs keep their records."
                action="Remove"
                onConfirm={() => remove.mutateAsync()}
              />
            )}
          </Dialog>
          {entry.built_in && <Badge>Built in</Badge>}
        </div>
        <div className="text-subtle text-xs leading-5">{note}</div>
      </div>
      {children}
    </ListRow>
  );
}

const Column = ({ className, children }: { className: string; children: ReactNode }) => (
  <div className={`shrink-0 text-subtle text-xs leading-5 ${className}`}>{children}</div>
);

function Adapters({ adapters }: Pick<RegistryView, 'adapters'>) {
  return adapters.map((entry) => {
    const { id, title, allowedDataClasses, sideEffectLevel, untrustedInputPolicy } = entry.document;
    const note = (
      <>
        <span className="font-mono">{id}</span> · network: {untrustedInputPolicy.networkEgressPolicy}
        {entry.missing_policies.length > 0 && (
          <p className="text-danger">Fits no run until {entry.missing_policies.join(', ')} is registered.</p>
        )}
      </>
    );
    return (
      <Entry key={id} type="adapter" id={id} title={title} entry={entry} note={note}>
        <Column className="w-full md:w-56">
          <DataClasses classes={allowedDataClasses} />
        </Column>
        <Column className="md:w-32">
          <LevelBadge level={sideEffectLevel} />
        </Column>
        <Column className="md:w-28 md:text-right">
          {entry.last_used_at ? (
            <>
              Used <RelativeTime at={entry.last_used_at} />
            </>
          ) : (
            'Never used'
          )}
        </Column>
      </Entry>
    );
  });
}

function Registry({ registry }: { registry: RegistryView }) {
  const policies = registry.redaction_policies.map((entry) => {
    const { id, title, redactionStages, dataClasses, defaultHandling } = entry.document;
    return (
      <Entry
        key={id}
        type="redaction_policy"
        id={id}
        title={title}
        entry={entry}
        note={listOf(redactionStages)}
      >
        <Column className="w-full md:w-56">
          <DataClasses classes={dataClasses} />
        </Column>
        <Column className="md:w-32">
          <Badge
            tone={
              defaultHandling === 'block'
                ? 'danger'
                : defaultHandling === 'require_approval'
                  ? 'warn'
                  : 'neutral'
            }
          >
            {wordFor(defaultHandling)}
          </Badge>
        </Column>
      </Entry>
    );
  });
  const intents = registry.intents.map((entry) => {
    const { intent, approvalRequired, sideEffectLevel } = entry.document;
    const note = approvalRequired ? 'Needs approval' : 'Needs no approval of its own';
    return (
      <Entry key={intent} type="intent" id={intent} title={intent} entry={entry} note={note}>
        <LevelBadge level={sideEffectLevel} />
      </Entry>
    );
  });
  const primitives = registry.primitives.map((entry) => {
    const { id, title, allowedIntents, kind, status } = entry.document;
    return (
      <Entry
        key={id}
        type="primitive"
        id={id}
        title={title}
        entry={entry}
        note={`For ${allowedIntents.join(', ')}`}
      >
        <Badge>
          {wordFor(kind)}, {status}
        </Badge>
      </Entry>
    );
  });
  const tab = (label: string, rows: ReactNode) => ({
    value: label.replace(' ', '-'),
    label,
    content: <List>{rows}</List>,
  });
  return (
    <>
      {registry.adapters.every(({ built_in }) => built_in) && (
        <Notice title="No adapter of your own is registered">
          The built-in ones apply only to a run that names them. Import pwcli-core JSON here, or with{' '}
          <Code>doorward registry import</Code>.
        </Notice>
      )}
      <Tabs
        label="The registry"
        tabs={[
          tab('Adapters', <Adapters adapters={registry.adapters} />),
          tab('Redaction policies', policies),
          tab('Intents', intents),
          tab('Primitives', primitives),
        ]}
      />
    </>
  );
}

export function RuntimesPage() {
  const query = useApi('/v1/registry');
  const isAdmin = useCan('admin');
  return (
    <Page>
      <PageHeader
        title="Runtimes"
        description="An adapter says what data a runtime may handle and what it may change. It grants nothing."
        actions={isAdmin && <ImportDialog />}
      />
      <Loaded query={query}>{(registry) => <Registry registry={registry} />}</Loaded>
    </Page>
  );
}

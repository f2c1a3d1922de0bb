'use client';

import { ChevronRight, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { useApi, useCan, useList } from '@/components/api';
import {
  Badge,
  Button,
  Confirm,
  List,
  Loaded,
  LoadMore,
  MarkedText,
  RelativeTime,
  TextBlock,
} from '@/components/ui';
import type { PolicyVersion, PolicyVersionDetail } from '@/lib/wire/policy';
import { PolicyDiff } from './policy-diff';
import type { Draft } from './use-draft';

interface Props {
  live: PolicyVersionDetail;
  draft: Draft;
  onReview: () => void;
}

const useVersion = (version: number) =>
  useApi(`/v1/policy/versions/${version}`, {}, { enabled: version > 0 });

function RollBack({ to, draft, onReview }: Omit<Props, 'live'> & { to: PolicyVersionDetail }) {
  function start() {
    draft.replace(to.text, `Roll back to version ${to.version}`);
    onReview();
  }
  const button = (onClick?: () => void) => (
    <Button icon={Undo2} className="self-start" onClick={onClick}>
      Roll back to version {to.version}
    </Button>
  );
  if (!draft.changed) return button(start);
  return (
    <Confirm
      trigger={button()}
      title="Replace your draft?"
      description="Its unpublished changes will be lost."
      action="Replace"
      danger
      onConfirm={start}
    />
  );
}

function VersionDetail({ version, live, ...rest }: Props & { version: number }) {
  const canEdit = useCan('admin');
  const shown = useVersion(version);
  const previous = useVersion(version - 1);
  return (
    <div className="flex flex-col gap-3 border-t p-3 md:pl-9">
      <Loaded query={shown} rows={1}>
        {(detail) => (
          <>
            {version === 1 ? (
              <TextBlock text={detail.text.trimEnd()} />
            ) : (
              <Loaded query={previous} rows={1}>
                {({ text }) => (
                  <PolicyDiff
                    before={text}
                    after={detail.text}
                    label={`Changes from version ${version - 1}`}
                  />
                )}
              </Loaded>
            )}
            {canEdit && detail.text !== live.text && <RollBack to={detail} {...rest} />}
          </>
        )}
      </Loaded>
    </div>
  );
}

function VersionRow({ item, ...rest }: Props & { item: PolicyVersion }) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <details className="group" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="flex min-h-10 cursor-pointer list-none flex-wrap items-center gap-x-2 gap-y-1 px-3 py-2 text-sm -outline-offset-2 hover:bg-hover">
          <ChevronRight
            aria-hidden
            className="size-4 shrink-0 text-subtle transition-transform group-open:rotate-90"
          />
          <span className="font-medium">Version {item.version}</span>
          {item.version === rest.live.version && <Badge tone="ok">Live</Badge>}
          {item.note && <MarkedText prose text={item.note} className="min-w-0 text-muted" />}
          <span className="wrap-anywhere ml-auto text-subtle text-xs">
            {item.author} · <RelativeTime at={item.created_at} />
          </span>
        </summary>
        {open && <VersionDetail version={item.version} {...rest} />}
      </details>
    </li>
  );
}

export function Versions(props: Props) {
  const list = useList('/v1/policy/versions');
  return (
    <div className="flex flex-col gap-4">
      <Loaded query={list}>
        {(items) => (
          <List>
            {items.map((item) => (
              <VersionRow key={item.version} item={item} {...props} />
            ))}
          </List>
        )}
      </Loaded>
      <LoadMore list={list} />
    </div>
  );
}

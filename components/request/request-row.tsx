'use client';

import clsx from 'clsx';
import { GitBranch, Hand } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, use } from 'react';
import { viewOf } from '@/components/kinds';
import { ListSource, resumeAt, startTrail } from '@/components/queue/trail';
import {
  Badge,
  Countdown,
  ListRow,
  MarkedText,
  plural,
  RelativeTime,
  rowLinkClass,
  StatusBadge,
} from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { excerpt, placeOf, resultOf, risksOf, wouldHave } from './describe';
import { Sentence } from './sentence';

/** A request's status; or, where only the mode let it through, what enforcing would have done. */
export function RequestBadge({ request }: { request: GateRequest }) {
  if (request.undone_at) return <Badge tone="info">Undone</Badge>;
  const would = wouldHave(request);
  if (would) return <Badge tone="info">{would}</Badge>;
  const result = resultOf(request);
  if (result) return <Badge tone={result.tone}>{result.word}</Badge>;
  return (
    <span className="inline-flex gap-1">
      <StatusBadge status={request.status} />
      {request.origin === 'drill' && request.status !== 'held' && <Badge tone="info">Drill</Badge>}
    </span>
  );
}

/** One line of the action, from near its risky part. Only for lists: nobody decides from it. */
function PreviewText({ request: { kind, proposal, findings, opening } }: { request: GateRequest }) {
  if (!proposal && opening === undefined) return 'Its content was erased.';
  const {
    text,
    marks = [],
    prose,
  } = proposal ? viewOf(kind).preview(proposal, findings) : { text: `${opening}…` };
  return (
    <MarkedText
      {...excerpt(text, marks)}
      prose={prose}
      className="whitespace-nowrap! [&_mark]:no-underline"
    />
  );
}

const Preview = ({ request }: { request: GateRequest }) => (
  <p className="truncate text-muted text-xs leading-5">
    <PreviewText request={request} />
  </p>
);

/** Who asked, and where. */
export function Byline({ request }: { request: GateRequest }) {
  const { folder, branch } = placeOf(request.proposal);
  return (
    <span className="min-w-0 truncate">
      {request.agent.name}
      {folder && <span className="in-[aside]:hidden"> · {folder}</span>}
      {branch && (
        <span className="@max-2xl:hidden">
          <GitBranch aria-label="on branch" className="mr-1 ml-2 inline size-3" />
          {branch}
        </span>
      )}
    </span>
  );
}

interface RequestRowProps {
  request: GateRequest;
  /** The request's page unless given. */
  href?: string;
  selected?: boolean;
  /** Controls before and after the row's own content. */
  leading?: ReactNode;
  trailing?: ReactNode;
  /** In a session's story, which names the agent and the goal once. */
  inSession?: boolean;
  /** Further lines, under the action. */
  children?: ReactNode;
}

/** One request in a `List`. It fits itself to the list's width. Routine work takes a single quiet line. */
export function RequestRow({
  request,
  href,
  selected,
  leading,
  trailing,
  inSession,
  children,
}: RequestRowProps) {
  const source = use(ListSource);
  const held = request.status === 'held';
  const risk = held ? risksOf(request)[0] : undefined;
  const files = request.outcome?.files;
  const routine =
    request.kind === 'tool_call' && request.status === 'allowed' && request.decision === 'ALLOW';
  return (
    <ListRow data-request={request.id} className={clsx('@container scroll-my-16', selected && 'bg-hover')}>
      {selected && <span className="absolute inset-y-0 left-0 w-0.5 bg-fg" />}
      {leading && <div className="relative z-10 flex shrink-0">{leading}</div>}
      <div className="grid min-w-0 flex-1 @2xl:grid-cols-[8.25rem_minmax(0,1fr)_auto] grid-cols-[auto_minmax(0,1fr)] items-center @2xl:gap-x-3 gap-x-2 gap-y-1 py-0.5">
        <div className="@2xl:order-none order-2 flex">
          {risk ? (
            <Badge tone={risk.tone} icon={Hand} title="Held">
              {risk.label}
            </Badge>
          ) : (
            <RequestBadge request={request} />
          )}
        </div>
        <div className="@2xl:col-span-1 col-span-2 min-w-0">
          <Link
            href={href ?? `/requests/${request.id}`}
            prefetch={false}
            ref={(link) => resumeAt(link, request.id)}
            onClick={({ currentTarget }) => startTrail(currentTarget, request.id, source)}
            aria-current={selected ? 'true' : undefined}
            className={clsx(
              rowLinkClass,
              routine
                ? 'block truncate text-muted text-xs leading-5'
                : 'wrap-anywhere line-clamp-2 font-medium',
            )}
          >
            {routine ? <PreviewText request={request} /> : <Sentence text={request.sentence} />}
          </Link>
          {!routine && <Preview request={request} />}
          {files && files.destroyed > 0 && !request.undone_at && (
            <p className="text-warn text-xs leading-5">
              Destroyed your work in {plural(files.destroyed, 'file')}:{' '}
              <code>doorward undo {files.checkpoint}</code>
            </p>
          )}
          {children}
          {held && !inSession && request.proposal?.goal && (
            <p className="@max-2xl:hidden truncate text-subtle text-xs leading-5">
              Goal: {request.proposal.goal}
            </p>
          )}
        </div>
        <div className="@2xl:order-none order-3 flex min-w-0 @2xl:max-w-80 justify-between gap-x-2 text-subtle text-xs leading-5">
          {!inSession && <Byline request={request} />}
          <span className="ml-auto @2xl:min-w-18 text-right">
            {held && request.expires_at ? (
              <Countdown until={request.expires_at} />
            ) : (
              <RelativeTime at={request.created_at} />
            )}
          </span>
        </div>
      </div>
      {trailing && <div className="relative z-10 flex shrink-0 items-center gap-2">{trailing}</div>}
    </ListRow>
  );
}

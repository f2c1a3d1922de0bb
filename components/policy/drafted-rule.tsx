import Link from 'next/link';
import type { ReactNode } from 'react';
import { MarkedText, plural } from '@/components/ui';
import type { RuleDraft } from '@/lib/wire/policy';
import { RuleSentence } from './rule-sentence';

interface Props {
  draft: RuleDraft;
  /** Links to the request that it came from, for a page that is not that request's. */
  showsAction?: boolean;
  action?: ReactNode;
}

/** A drafted rule change: why it is offered, what it says and what its back-test found. */
export function DraftedRule({ draft, showsAction, action }: Props) {
  const { backtest } = draft;
  const risky = backtest?.counts.risky_allowed ?? 0;
  const cause =
    draft.cause === 'wrong_call'
      ? `${draft.marked_by} marked this as a wrong call`
      : `Approved ${plural(draft.approvals ?? 0, 'time')}, and never denied`;
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2 text-sm">
      <div className="flex min-w-0 flex-1 basis-64 flex-col gap-1">
        <p className="wrap-anywhere font-medium">
          {cause}
          {showsAction && (
            <>
              {': '}
              <Link className="link font-normal" href={`/requests/${draft.request_id}`} prefetch={false}>
                <MarkedText text={draft.text} />
              </Link>
            </>
          )}
        </p>
        {draft.refusal && <p className="text-muted">{draft.refusal}</p>}
        {draft.sentences.map((sentence) => (
          <p key={sentence} className="text-muted">
            <RuleSentence text={sentence} />
          </p>
        ))}
        {backtest && (
          <p className="text-subtle text-xs">
            Back-test: it changes {backtest.changed} of {plural(backtest.judged, 'similar stop')}
            {risky > 0 ? (
              <span className="font-medium text-danger">
                , and allows {risky} that a person denied or labelled risky.
              </span>
            ) : (
              ', and allows none that a person denied.'
            )}
          </p>
        )}
      </div>
      {action}
    </div>
  );
}

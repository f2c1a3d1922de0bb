'use client';

import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { DownloadLink, fetchInTenant, type Params, withParams } from '@/components/api';
import { Code, CopyButton, Fact, Facts, formatTime, MarkedText, Toolbar } from '@/components/ui';
import type { RunReceipt } from '@/lib/wire/runs';
import { tallyOf } from './words';

interface ReceiptProps {
  receipt: RunReceipt;
  /** Where its other formats are served. */
  path: string;
  params?: Params;
}

function Downloads({ receipt, path, params }: ReceiptProps) {
  const href = (format: string) => withParams(path, { ...params, format });
  // Fetched ahead, because a browser lets a page copy only during the click itself.
  const markdown = useQuery({
    queryKey: [href('markdown'), receipt.ledger.seq],
    queryFn: async () => {
      const response = await fetchInTenant(href('markdown'));
      if (!response.ok) throw new Error(`The server answered ${response.status}.`);
      return response.text();
    },
  }).data;
  return (
    <Toolbar>
      <DownloadLink path={href('json')} download="receipt.json">
        Download JSON
      </DownloadLink>
      <DownloadLink path={href('markdown')} download="receipt.md">
        Download Markdown
      </DownloadLink>
      {markdown && <CopyButton text={markdown} label="Copy as Markdown for a pull request" />}
    </Toolbar>
  );
}

function Decisions({ approval }: Pick<RunReceipt, 'approval'>) {
  if (approval.decisions.length === 0)
    return approval.required ? 'Nobody has decided.' : 'Nothing needed a person.';
  return (
    <ul className="flex flex-col gap-1">
      {approval.decisions.map(({ requestId, action, decision, by, actorId, at, digest }) => (
        <li key={`${requestId} ${actorId} ${digest}`}>
          {by} {decision}{' '}
          <Link className="link" href={`/requests/${requestId}`}>
            {action === 'run' ? 'the run' : <MarkedText text={action} />}
          </Link>
          <span className="text-subtle"> · {formatTime(at)}</span>
        </li>
      ))}
    </ul>
  );
}

export function ReceiptView(props: ReceiptProps) {
  const { approval, toolPolicy, redaction, untrustedInput, resultDigest, errorCode, ledger } = props.receipt;
  const events = Object.entries(toolPolicy.toolEventCounts);
  return (
    <div className="flex flex-col gap-3">
      <Facts>
        <Fact label="Decisions">
          <Decisions approval={approval} />
        </Fact>
        <Fact label="Tool calls">
          {events.length === 0
            ? 'None'
            : events.map(([event, count]) => (
                <p key={event} className="tabular-nums">
                  {count} × <MarkedText text={event} className="text-xs" />
                </p>
              ))}
        </Fact>
        <Fact label="Untrusted input">{tallyOf(untrustedInput.sourceCounts)}</Fact>
        <Fact label="Sensitive in">{tallyOf(redaction.inputFindingCounts)}</Fact>
        <Fact label="Sensitive out">{tallyOf(redaction.outputFindingCounts)}</Fact>
        <Fact label="Error">{errorCode && <Code>{errorCode}</Code>}</Fact>
        <Fact label="Result digest">{resultDigest && <Code>{resultDigest}</Code>}</Fact>
        <Fact label="Ledger">Covered by signed entry {ledger.seq}</Fact>
      </Facts>
      <Downloads {...props} />
    </div>
  );
}

'use client';

import { Printer } from 'lucide-react';
import Link from 'next/link';
import { useApi, useMe, withParams } from '@/components/api';
import {
  Button,
  Fact,
  Facts,
  formatCount,
  humanize,
  Loaded,
  MarkedText,
  Notice,
  Page,
  PageHeader,
  Panel,
  Section,
  Stat,
  Stats,
  Table,
  Td,
  Th,
} from '@/components/ui';
import type { OversightReport } from '@/lib/wire/oversight';
import { PeriodPicker, usePeriod } from './period';

const inUtc = (at: string) => at.slice(0, 16).replace('T', ' ');

function Votes({ title, votes, total }: { title: string; votes: OversightReport['votes']; total: number }) {
  const cut = `The first ${formatCount(votes.length)} of ${formatCount(total)}. A shorter period lists them all.`;
  return (
    <Section title={title} description={total === 0 ? 'None.' : votes.length < total ? cut : undefined}>
      {total > 0 && (
        <Table label={title}>
          <thead>
            <tr>
              <Th>When</Th>
              <Th>Who</Th>
              <Th>What</Th>
            </tr>
          </thead>
          <tbody>
            {votes.map(({ request_id, at, name, verdict, voided, agent, action, sentence, status }) => (
              <tr key={request_id + at + name} className="*:align-top">
                <Td className="w-28 tabular-nums md:w-40">
                  <Link href={`/requests/${request_id}`} prefetch={false} className="link">
                    {inUtc(at)}
                  </Link>
                </Td>
                <Td className="wrap-anywhere w-1/4">
                  <p className="font-medium">{name}</p>
                  <p className="text-subtle text-xs">
                    {verdict === 'approve' ? 'Approved' : 'Denied'}
                    {voided && ', later voided'}
                  </p>
                </Td>
                <Td className="wrap-anywhere">
                  {action && (
                    <p className="whitespace-pre-wrap font-mono text-xs">
                      <MarkedText text={action} />
                    </p>
                  )}
                  <p className="text-subtle text-xs">
                    {agent} · {sentence} · {humanize(status)}
                  </p>
                </Td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}

function PolicyChanges({ policy_changes }: OversightReport) {
  return (
    <Section title="Policy changes" description={policy_changes.length === 0 ? 'None.' : undefined}>
      {policy_changes.length > 0 && (
        <Table label="Policy changes">
          <thead>
            <tr>
              <Th>When</Th>
              <Th>Who</Th>
              <Th>What</Th>
            </tr>
          </thead>
          <tbody>
            {policy_changes.map(({ version, at, author, note }) => (
              <tr key={version}>
                <Td className="w-28 tabular-nums md:w-40">{inUtc(at)}</Td>
                <Td className="wrap-anywhere w-1/4 font-medium">{author}</Td>
                <Td className="wrap-anywhere">
                  Version {version}
                  {note && `: ${note}`}
                </Td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}

function Verification({ ledger, made_at }: OversightReport) {
  return (
    <Section
      title="The ledger"
      description={`The server checked its whole chain at ${inUtc(made_at)}. To check it yourself, run doorward verify on an export.`}
    >
      {ledger.ok ? (
        <Panel>
          <Facts>
            <Fact label="Verified">
              Entries: {formatCount(ledger.entries)}. Erased payloads: {formatCount(ledger.erased)}.
            </Fact>
            <Fact label="Head">
              <code>{ledger.head}</code>
            </Fact>
            <Fact label="Public key">
              <code>{ledger.public_key}</code>
            </Fact>
          </Facts>
        </Panel>
      ) : (
        <Notice tone="danger" title="The ledger does not verify">
          {ledger.seq ? `Entry ${ledger.seq}: ${ledger.reason}.` : ledger.reason}
        </Notice>
      )}
    </Section>
  );
}

export function ReportPage() {
  const { tenant } = useMe();
  const period = usePeriod();
  // It verifies the whole ledger, so it is not fetched again by itself.
  const query = useApi('/v1/oversight/report', period, { staleTime: 'static', gcTime: 0 });
  const { data } = query;
  return (
    <Page>
      <PageHeader
        title="Oversight report"
        description={data ? `${tenant.name}, ${data.from} to ${data.to}. Times are in UTC.` : tenant.name}
        back={{ href: withParams('/oversight', period), label: 'Oversight' }}
        actions={
          <Button
            variant="primary"
            icon={Printer}
            className="print:hidden"
            disabled={!data}
            onClick={() => print()}
          >
            Print
          </Button>
        }
      />
      <PeriodPicker shown={data} />
      <Loaded query={query}>
        {(report) => (
          <>
            <Stats>
              <Stat label="Approvals" value={report.approvals} />
              <Stat label="Denials" value={report.denials} />
              <Stat label="Self-approvals" value={report.self_approvals} hint="By the agent's own owner" />
              <Stat label="Policy changes" value={report.policy_changes.length} />
            </Stats>
            <Verification {...report} />
            <PolicyChanges {...report} />
            <Votes
              title="Self-approvals"
              votes={report.votes.filter(({ own, verdict }) => own && verdict === 'approve')}
              total={report.self_approvals}
            />
            <Votes
              title="Other approvals and denials"
              votes={report.votes.filter(({ own, verdict }) => !own || verdict === 'deny')}
              total={report.approvals + report.denials - report.self_approvals}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}

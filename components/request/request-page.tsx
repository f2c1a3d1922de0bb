'use client';

import clsx from 'clsx';
import { ChevronLeft, SearchX } from 'lucide-react';
import { useParams } from 'next/navigation';
import { TracePanel } from '@/components/answers/trace-panel';
import { useApi, useCan, useCanDecide, useMe } from '@/components/api';
import { GrantOffer } from '@/components/grants/grant-offer';
import { KIND_WORDS } from '@/components/kinds';
import { DrillReveal } from '@/components/oversight/drill-reveal';
import { RuleFromRequest } from '@/components/policy/rule-from-request';
import { WrongCallPanel } from '@/components/policy/wrong-call';
import { ReadBefore } from '@/components/runs/sources';
import { ReplayLink } from '@/components/traces/replay-link';
import {
  Badge,
  ButtonLink,
  Empty,
  Loaded,
  Page,
  PageHeader,
  RelativeTime,
  Section,
  usePageTitle,
  useShortcut,
} from '@/components/ui';
import type { GateRequest } from '@/lib/wire/request';
import { ActionSection } from './action-section';
import { AnswerForm } from './answer-form';
import { EarlierSteps, TheRecord, WhoAsked } from './background';
import { DecisionBar, Setback } from './decision-bar';
import { risksOf } from './describe';
import { FileChanges } from './file-changes';
import { FindingList } from './findings';
import { FirstTry } from './first-try';
import { Notices } from './notices';
import { OutcomeBar } from './outcome-bar';
import { Byline, RequestBadge } from './request-row';
import { Sentence } from './sentence';
import { SurveyPanel } from './survey';
import { Timeline } from './timeline';
import { useDecision } from './use-decision';
import { useOnward, type Ways } from './use-onward';

const LONG_SENTENCE = 120;
const COLUMN = 'mx-auto w-full max-w-4xl px-4 md:px-8';

function Heading({ request, back: { label, ...back } }: { request: GateRequest; back: Ways['back'] }) {
  return (
    <div className="flex flex-col gap-2.5">
      <div className="flex flex-wrap items-center gap-1.5">
        <ButtonLink {...back} variant="ghost" size="sm" icon={ChevronLeft} className="-my-2 -ml-2">
          {label}
        </ButtonLink>
        <RequestBadge request={request} />
        {risksOf(request)
          .slice(0, 2)
          .map(({ label, tone }) => (
            <Badge key={label} tone={tone === 'danger' ? tone : 'neutral'}>
              {label}
            </Badge>
          ))}
        {request.kind !== 'tool_call' && <Badge>{KIND_WORDS[request.kind]}</Badge>}
        {request.origin === 'offline' && <Badge>Judged offline</Badge>}
        {request.origin === 'import' && <Badge>Imported</Badge>}
      </div>
      <h1
        className={clsx(
          'text-pretty font-semibold tracking-tight',
          request.sentence.length > LONG_SENTENCE ? 'text-lg' : 'text-xl md:text-2xl',
        )}
      >
        <Sentence text={request.sentence} />
      </h1>
      <p className="-mt-1 flex gap-1 text-sm text-subtle">
        <Byline request={request} /> · <RelativeTime at={request.created_at} />
      </p>
    </div>
  );
}

function RequestDetail({ request }: { request: GateRequest }) {
  const deciding = useDecision(request);
  const underWay = Boolean(deciding.started ?? deciding.editing);
  const { onward, back } = useOnward(request, !underWay);
  const deciderHere = useCanDecide() && request.status === 'held';
  const canRead = useCan('read');
  usePageTitle('Request');
  useShortcut('escape', deciding.cancel, { enabled: underWay, always: true });

  return (
    <article className="flex min-w-0 flex-1 flex-col">
      <div className={`${COLUMN} flex flex-1 flex-col gap-6 py-5 md:py-8`}>
        <div className="flex flex-col gap-4">
          <Heading request={request} back={back} />
          <SurveyPanel request={request} />
          <ActionSection request={request} deciding={deciding} />
          {deciderHere && <AnswerForm request={request} deciding={deciding} />}
          <FirstTry request={request} />
          <Notices request={request} />
        </div>
        <FileChanges request={request} />
        {request.findings.length > 0 && (
          <Section title="Rules that fired">
            <FindingList findings={request.findings} said={request.sentence} />
          </Section>
        )}
        <GrantOffer request={request} deciding={deciding} />
        <TracePanel request={request} />
        <ReadBefore request={request} />
        <DrillReveal request={request} />
        <WhoAsked request={request} />
        <EarlierSteps request={request} />
        <Section title="Timeline">
          <Timeline request={request} />
        </Section>
        <ReplayLink request={request} />
        {canRead && <WrongCallPanel request={request} />}
        <RuleFromRequest request={request} />
        <TheRecord request={request} />
      </div>
      <section
        aria-label="Decision"
        className="sticky bottom-0 z-20 border-t bg-surface pb-[env(safe-area-inset-bottom)]"
      >
        <div className={`${COLUMN} flex flex-col gap-2 pt-2.5 pb-3 md:pb-4`}>
          <Setback deciding={deciding} />
          {deciderHere ? (
            <DecisionBar request={request} deciding={deciding} />
          ) : (
            <OutcomeBar request={request} onward={onward} />
          )}
        </div>
      </section>
    </article>
  );
}

function Missing() {
  const { tenant } = useMe();
  return (
    <Page>
      <PageHeader title="Request not found" back={{ href: '/queue', label: 'Queue' }} />
      <Empty icon={SearchX} title={`${tenant.name} has no such request`}>
        Check that the link is whole.
      </Empty>
    </Page>
  );
}

export function RequestPage() {
  const { id } = useParams<{ id: string }>();
  const query = useApi(`/v1/requests/${encodeURIComponent(id)}`);
  if (query.error?.status === 404 || query.error?.status === 400) return <Missing />;
  // Keyed, so that nothing typed about one request can be sent about another.
  if (query.data) return <RequestDetail key={id} request={query.data} />;
  return (
    <Page>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}

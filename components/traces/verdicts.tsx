import { Badge, DecisionBadge, MarkedText, Notice, Panel, Section, StatusBadge } from '@/components/ui';
import type { JudgedUnder, Rejudging } from '@/lib/wire/traces';

const rulesOf = ({ verdict }: JudgedUnder) => [...new Set(verdict.findings.map(({ rule_id }) => rule_id))];

function Side({ label, judged, other }: { label: string; judged: JudgedUnder; other: JudgedUnder | null }) {
  const { verdict, policy_version, engine_version } = judged;
  const shared = rulesOf(other ?? judged);
  return (
    <Panel role="group" aria-label={label} className="flex flex-col gap-2.5 text-sm">
      <p className="text-subtle text-xs">
        <span className="mr-2 font-medium text-fg text-sm">{label}</span> policy version {policy_version},
        engine {engine_version}
      </p>
      <p className="flex flex-wrap gap-1.5">
        <DecisionBadge decision={verdict.decision} />
        <StatusBadge status={verdict.status} />
      </p>
      <MarkedText prose text={verdict.reason} />
      <ul className="flex flex-col gap-1 empty:hidden">
        {rulesOf(judged).map((rule) => (
          <li key={rule} className="wrap-anywhere font-mono text-subtle text-xs">
            {rule} {!shared.includes(rule) && <Badge tone="info">Only {label.toLowerCase()}</Badge>}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function summaryOf({ first, stored, today, skipped }: Rejudging): string {
  if (!today) return `It cannot be judged again. ${skipped}`;
  const isSame =
    today.verdict.decision === stored.verdict.decision && today.verdict.status === stored.verdict.status;
  const lead = first ? 'It was edited or judged again later. Of that version, today' : 'Today';
  return `${lead}'s policy ${isSame ? 'decides the same' : 'decides differently'}, given what was known then.`;
}

export function Verdicts({ replay }: { replay: Rejudging }) {
  const { first, stored, today, reproduced, lacks } = replay;
  return (
    <Section
      title="Then and today"
      description={summaryOf(replay)}
      actions={reproduced && <Badge tone="ok">Its own policy gives this verdict again</Badge>}
    >
      {reproduced === false && (
        <Notice tone="warn" title="Its own policy does not give the stored verdict again">
          The rules changed within this engine version, or the stored request was altered.
        </Notice>
      )}
      <div className="grid gap-3 md:auto-cols-fr md:grid-flow-col">
        {first && <Side label="Then" judged={first} other={stored} />}
        <Side label={first ? 'Later' : 'Then'} judged={stored} other={today} />
        {today && <Side label="Today" judged={today} other={stored} />}
      </div>
      {lacks && (
        <Notice>
          Today's policy would ask the {lacks === 'review' ? 'reviewer' : 'sensor'}. Replay calls no model, so
          it counts as unavailable.
        </Notice>
      )}
    </Section>
  );
}

import { DecisionBadge, List, ListRow } from '@/components/ui';
import type { Finding } from '@/lib/wire/finding';
import { Sentence } from './sentence';

/** The rules that fired, strictest first. A sentence that the page has already `said` is not repeated. */
export function FindingList({ findings, said }: { findings: readonly Finding[]; said?: string }) {
  const distinct = new Map(findings.map((finding) => [`${finding.rule_id} ${finding.sentence}`, finding]));
  return (
    <List>
      {[...distinct].map(([key, finding]) => (
        <ListRow key={key} className="wrap-anywhere block! py-2.5">
          <div className="mb-0.5 flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
            <p className="font-mono text-xs">{finding.rule_id}</p>
            <DecisionBadge decision={finding.decision} />
          </div>
          {finding.sentence !== said && <Sentence text={finding.sentence} />}
          {finding.advice && (
            <p className="text-subtle">
              Advice to the agent: <Sentence text={finding.advice} />
            </p>
          )}
        </ListRow>
      ))}
    </List>
  );
}

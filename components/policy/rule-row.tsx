'use client';

import { ChevronRight, Lock } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { useApi, useCan, withParams } from '@/components/api';
import { RequestRow } from '@/components/request/request-row';
import {
  Badge,
  DECISION_WORDS,
  DecisionBadge,
  Fact,
  Facts,
  List,
  Loaded,
  MarkedText,
  plural,
  Select,
} from '@/components/ui';
import { isRecord } from '@/lib/core/json';
import { DECISIONS } from '@/lib/core/vocabulary';
import { withOverride } from '@/lib/engine/policy-files/edit';
import type { RuleView } from '@/lib/wire/policy';
import { RuleSentence } from './rule-sentence';
import type { Draft } from './use-draft';

const SHOWN_EXAMPLES = 5;
const ENOUGH_APPROVALS = 5;

function Examples({ examples }: { examples: RuleView['examples']['match'] }) {
  const texts = examples
    .slice(0, SHOWN_EXAMPLES)
    .map((example) => (typeof example === 'string' ? example : JSON.stringify(example)));
  return (
    <ul className="flex flex-col gap-1 text-xs leading-5">
      {[...new Set(texts)].map((text) => (
        <li key={text}>
          <MarkedText text={text} />
        </li>
      ))}
      {examples.length > SHOWN_EXAMPLES && (
        <li className="text-subtle">and {examples.length - SHOWN_EXAMPLES} more</li>
      )}
    </ul>
  );
}

function RecentHits({ ruleId }: { ruleId: string }) {
  const hits = useApi('/v1/requests', { rule_id: ruleId, limit: 3 });
  return (
    <Loaded query={hits} rows={1}>
      {({ items, next_cursor }) =>
        items.length === 0 ? (
          <span className="text-subtle">None</span>
        ) : (
          <div className="flex flex-col gap-1.5">
            <List className="bg-surface">
              {items.map((request) => (
                <RequestRow key={request.id} request={request} />
              ))}
            </List>
            {next_cursor && (
              <Link className="link w-fit" href={withParams('/history', { rule_id: ruleId })}>
                See all
              </Link>
            )}
          </div>
        )
      }
    </Loaded>
  );
}

function OverrideSelect({ rule, draft }: { rule: RuleView; draft: Draft }) {
  const { overrides } = draft.shown;
  const override = isRecord(overrides) ? overrides[rule.id] : undefined;
  const written = String((isRecord(override) ? override.decision : override) ?? '').toUpperCase();
  return (
    <Select
      aria-label={`Decision for ${rule.id}`}
      className="max-w-56"
      value={written === 'OFF' ? 'ALLOW' : written}
      onChange={(event) => draft.set(withOverride(draft.text, rule.id, event.target.value || undefined))}
    >
      <option value="">As the preset says</option>
      {DECISIONS.map((decision) => (
        <option key={decision} value={decision}>
          {DECISION_WORDS[decision]}
        </option>
      ))}
    </Select>
  );
}

function Details({ rule, draft }: { rule: RuleView; draft: Draft }) {
  const canChange = useCan('admin') && rule.source === 'builtin' && !rule.locked;
  const { match, no_match } = rule.examples;
  const { stopped, approved, denied } = rule.hits;
  return (
    <Facts className="border-t bg-sunken px-3 py-3 max-md:grid-cols-1 md:pl-9">
      <Fact label="Id">
        <MarkedText text={rule.id} className="text-xs" />
      </Fact>
      <Fact label="Safer way">{rule.advice}</Fact>
      <Fact label="Matches">{match.length > 0 && <Examples examples={match} />}</Fact>
      <Fact label="Does not match">{no_match.length > 0 && <Examples examples={no_match} />}</Fact>
      <Fact label="Last 30 days">
        {stopped > 0 && `${plural(stopped, 'hit')}; people approved ${approved} and denied ${denied}`}
      </Fact>
      <Fact label="Recent hits">
        <RecentHits ruleId={rule.id} />
      </Fact>
      <Fact label="Change it">
        {rule.locked
          ? 'It protects Doorward itself, so no policy changes it.'
          : canChange && <OverrideSelect rule={rule} draft={draft} />}
      </Fact>
    </Facts>
  );
}

export function RuleRow({ rule, draft }: { rule: RuleView; draft: Draft }) {
  const [open, setOpen] = useState(false);
  const { stopped, approved, denied } = rule.hits;
  return (
    <li>
      <details className="group" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="flex min-h-10 cursor-pointer list-none flex-wrap items-center gap-x-2.5 gap-y-1 px-3 py-2 text-sm -outline-offset-2 hover:bg-hover">
          <span className="flex min-w-0 flex-1 basis-52 gap-2">
            <ChevronRight
              aria-hidden
              className="mt-0.5 size-4 shrink-0 text-subtle transition-transform group-open:rotate-90"
            />
            <span className="min-w-0">
              <RuleSentence text={rule.sentence} />
            </span>
          </span>
          <span className="ml-auto flex items-center gap-2">
            {approved >= ENOUGH_APPROVALS && denied === 0 && <Badge tone="info">Always approved</Badge>}
            {rule.overridden && <Badge>Changed</Badge>}
            {rule.locked && <Lock aria-label="Cannot be changed" className="size-3.5 text-subtle" />}
            {stopped > 0 && (
              <span className="text-subtle text-xs tabular-nums">{plural(stopped, 'hit')}</span>
            )}
            <DecisionBadge decision={rule.decision} />
          </span>
        </summary>
        {open && <Details rule={rule} draft={draft} />}
      </details>
    </li>
  );
}

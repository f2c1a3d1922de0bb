'use client';

import { SearchX } from 'lucide-react';
import { useApi, useCan, useFilters } from '@/components/api';
import {
  Button,
  Empty,
  humanize,
  List,
  Loaded,
  SearchInput,
  Section,
  Segmented,
  Toolbar,
} from '@/components/ui';
import { withPreset, withRulesInText } from '@/lib/engine/policy-files/edit';
import type { RuleDraft, RuleView } from '@/lib/wire/policy';
import { Builders, DoubleLabelling } from './builders';
import { DraftedRule } from './drafted-rule';
import { RuleRow } from './rule-row';
import type { Draft } from './use-draft';

const PRESETS = {
  balanced:
    'Routine work goes through: installs from a registry, clearing build and temp folders, a leased force push to a feature branch.',
  strict:
    'Installs are checked first. Any force push, a push to a protected branch, a change to CI or infrastructure files, and an unknown tool wait for a person.',
};

interface Props {
  draft: Draft;
  onReview: () => void;
}

function Suggestions({ draft, onReview }: Props) {
  const canEdit = useCan('admin');
  const drafts = useApi('/v1/policy/drafts').data?.items ?? [];
  if (drafts.length === 0) return null;
  function take({ rules }: RuleDraft) {
    draft.set(withRulesInText(draft.text, rules));
    onReview();
  }
  return (
    <Section
      title="Suggested changes"
      description="Drafted from what people decided. None takes effect until an admin publishes it."
    >
      <List>
        {drafts.map((suggestion) => (
          <li key={suggestion.request_id} className="p-3">
            <DraftedRule
              draft={suggestion}
              showsAction
              action={canEdit && <Button onClick={() => take(suggestion)}>Review</Button>}
            />
          </li>
        ))}
      </List>
    </Section>
  );
}

function Preset({ draft }: { draft: Draft }) {
  const preset = String(draft.shown.preset).toLowerCase() === 'strict' ? 'strict' : 'balanced';
  return (
    <Section
      title="Preset"
      description={PRESETS[preset]}
      actions={
        <Segmented
          label="Preset"
          disabled={!useCan('admin')}
          options={[
            { value: 'balanced', label: 'Balanced' },
            { value: 'strict', label: 'Strict' },
          ]}
          value={preset}
          onChange={(next) => draft.set(withPreset(draft.text, next))}
        />
      }
    />
  );
}

const OWN = 'Your rules';
const CATEGORY_TITLES: Record<string, string> = {
  integrity: 'Protecting Doorward',
  destructive: 'Deleting and overwriting',
  package: 'Packages',
};

function groupsOf(rules: RuleView[]): Map<string, RuleView[]> {
  const groups = new Map<string, RuleView[]>();
  for (const rule of rules) {
    const title =
      rule.source === 'tenant' ? OWN : (CATEGORY_TITLES[rule.category] ?? humanize(rule.category));
    groups.set(title, [...(groups.get(title) ?? []), rule]);
  }
  return groups;
}

const VIEWS = [
  { value: 'all', label: 'All' },
  { value: 'hit', label: 'With hits' },
  { value: 'own', label: 'Yours' },
];

export function RulesTab({ draft, onReview }: Props) {
  const [{ q, show }, setFilters] = useFilters('q', 'show');
  const canEdit = useCan('admin');
  const rules = useApi('/v1/policy/rules');
  const words = q.toLowerCase().split(/\s+/);
  function isShown(rule: RuleView): boolean {
    if (show === 'hit' && rule.hits.stopped === 0) return false;
    if (show === 'own' && rule.source === 'builtin' && !rule.overridden) return false;
    const text =
      `${rule.id} ${rule.category} ${rule.sentence} ${JSON.stringify(rule.examples.match)}`.toLowerCase();
    return words.every((word) => text.includes(word));
  }
  return (
    <div className="flex flex-col gap-6">
      <Suggestions draft={draft} onReview={onReview} />
      {canEdit && <Builders draft={draft} onReview={onReview} />}
      <Preset draft={draft} />
      {canEdit && <DoubleLabelling draft={draft} />}
      <Toolbar>
        <SearchInput label="Search the live rules" value={q} onChange={(next) => setFilters({ q: next })} />
        <Segmented
          label="Show"
          options={VIEWS}
          value={show || 'all'}
          onChange={(next) => setFilters({ show: next === 'all' ? '' : next })}
        />
      </Toolbar>
      <Loaded query={rules} rows={6}>
        {({ items }) => {
          const groups = [...groupsOf(items.filter(isShown))];
          if (groups.length === 0) {
            return (
              <Empty icon={SearchX} title="No rule matches">
                Try fewer words, or show all.
              </Empty>
            );
          }
          return groups.map(([title, group]) => (
            <Section key={title} title={title}>
              <List>
                {group.map((rule) => (
                  <RuleRow key={`${rule.source} ${rule.id}`} rule={rule} draft={draft} />
                ))}
              </List>
            </Section>
          ));
        }}
      </Loaded>
    </div>
  );
}

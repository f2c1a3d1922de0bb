'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ChangeEvent, type ReactNode, useId, useState } from 'react';
import { stringify } from 'yaml';
import { api, useApi, useList } from '@/components/api';
import { Form } from '@/components/form';
import {
  DECISION_WORDS,
  Dialog,
  Field,
  Input,
  MarkedText,
  Notice,
  plural,
  Select,
  STATUS_WORDS,
} from '@/components/ui';
import type { JsonObject } from '@/lib/core/json';
import { DECISIONS } from '@/lib/core/vocabulary';
import { withRulesInText } from '@/lib/engine/policy-files/edit';
import { canAllow, idsIn, type RuleForm, rulesOf, SORTS } from './rule-form';
import { type Draft, useAfterPause } from './use-draft';

const TARGETS = { tool: 'A tool', command: 'A command', path: 'A file or folder' };
const NAME_LABELS = { tool: 'Tool', command: 'Command', path: 'Path' };
const OPERATORS = {
  '==': 'is',
  '!=': 'is not',
  contains: 'contains',
  '>': 'is over',
  '<=': 'is at most',
  in: 'is one of',
  'not in': 'is none of',
};
const WINDOWS = { '1h': 'An hour', '24h': '24 hours', '7d': '7 days', '30d': '30 days' };

const optionsOf = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

const Row = ({ children }: { children: ReactNode }) => (
  <div className="flex flex-wrap gap-3 *:flex-1 *:basis-36">{children}</div>
);

/** A rule as it will be written, and the recent calls that it matches. */
function Preview({ rule }: { rule: JsonObject }) {
  const settled = useAfterPause(JSON.stringify(rule));
  const { data, error } = useQuery({
    queryKey: ['rule-matches', settled],
    queryFn: () => api.post('/v1/policy/matches', { rule: JSON.parse(settled) }),
    placeholderData: keepPreviousData,
    retry: false,
  });
  return (
    <div className="flex flex-col gap-2 rounded-lg border bg-sunken p-3 text-xs">
      <pre className="wrap-anywhere whitespace-pre-wrap font-mono">
        {stringify([rule], { lineWidth: 0 }).trimEnd()}
      </pre>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {data && !error && (
        <div role="status" className="flex flex-col gap-1 border-t pt-2">
          <p className="font-medium">
            {rule.total ? 'Counts' : 'Matches'} {data.matched} of {plural(data.looked_at, 'recent call')}
          </p>
          {data.latest.slice(0, 3).map(({ request_id, status, text }) => (
            <p key={request_id} className="wrap-anywhere line-clamp-2 text-muted">
              {STATUS_WORDS[status]}: <MarkedText text={text} />
            </p>
          ))}
        </div>
      )}
    </div>
  );
}

interface Props {
  draft: Draft;
  initial: RuleForm;
  /** What the form cannot do about the request that it began from. */
  caveat?: string;
  onClose: () => void;
  onReview: () => void;
}

export function RuleBuilder({ draft, initial, caveat, onClose, onReview }: Props) {
  const [form, setForm] = useState(initial);
  const lists = useId();
  const tools = useApi('/v1/policy/tools').data?.items ?? [];
  const agents = useList('/v1/agents').data ?? [];
  const fields = tools.find(({ name }) => name === form.name.trim())?.fields ?? [];
  const rules = rulesOf(form, idsIn(draft.shown.rules));
  const { sort } = form;

  const bind = (key: keyof RuleForm) => ({
    value: form[key],
    onChange({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) {
      const next: RuleForm = { ...form, [key]: target.value };
      if (!canAllow(next) && next.decision === 'ALLOW') next.decision = 'HUMAN_APPROVAL';
      if (key === 'sort' && next.sort === 'over')
        next.field ||= fields.find(({ numeric }) => numeric)?.name ?? '';
      setForm(next);
    },
  });
  const fieldInput = (key: 'field' | 'per', placeholder?: string) => (
    <Input
      {...bind(key)}
      list={`${lists}-fields`}
      placeholder={placeholder}
      autoComplete="off"
      className="font-mono"
    />
  );

  async function add() {
    const text = withRulesInText(draft.text, rules);
    const [fault] = (await api.post('/v1/policy/check', { text })).errors;
    if (fault) throw new Error(fault.message);
    draft.set(text);
    onClose();
    onReview();
  }

  return (
    <Dialog
      wide
      open
      holds="input"
      onOpenChange={onClose}
      title="New rule"
      description="It is back-tested before you publish it."
    >
      <Form look="dialog" action="Back-test and review" submit={add} disabled={rules.length === 0}>
        {caveat && <Notice tone="warn">{caveat}</Notice>}
        <Row>
          <Field label="About">
            <Select {...bind('target')}>{optionsOf(TARGETS)}</Select>
          </Field>
          <Field label={NAME_LABELS[form.target]} className="grow-2!">
            <Input
              {...bind('name')}
              list={form.target === 'tool' ? `${lists}-tools` : undefined}
              autoComplete="off"
              className="font-mono"
            />
          </Field>
          <Field label="Agent">
            <Select {...bind('agent')}>
              {optionsOf({ '': 'Any', ...Object.fromEntries(agents.map(({ name }) => [name, name])) })}
            </Select>
          </Field>
        </Row>
        <Row>
          <Field label="Applies">
            <Select {...bind('sort')}>{optionsOf(SORTS)}</Select>
          </Field>
          <Field label="Decision" hint={sort === 'over' && 'Calls up to the limit go through.'}>
            <Select {...bind('decision')}>
              {DECISIONS.filter((decision) => decision !== 'ALLOW' || canAllow(form)).map((decision) => (
                <option key={decision} value={decision}>
                  {DECISION_WORDS[decision]}
                </option>
              ))}
            </Select>
          </Field>
        </Row>
        {sort === 'if' && (
          <Field label="Condition" hint="Over input, agent, tool, environment and now.">
            <Input
              {...bind('condition')}
              className="font-mono"
              placeholder='now.getHours("Europe/Berlin") >= 18'
            />
          </Field>
        )}
        {sort !== 'always' && sort !== 'if' && (
          <Row>
            <Field label="Field">{fieldInput('field', sort === 'total' ? 'Count calls' : undefined)}</Field>
            {sort === 'when' && (
              <Field label="Comparison">
                <Select {...bind('operator')}>{optionsOf(OPERATORS)}</Select>
              </Field>
            )}
            {sort === 'total' && (
              <>
                <Field label="For each">{fieldInput('per', 'All together')}</Field>
                <Field label="Within">
                  <Select {...bind('within')}>{optionsOf(WINDOWS)}</Select>
                </Field>
              </>
            )}
            <Field label={sort === 'when' ? 'Value' : 'Limit'}>
              <Input {...bind('value')} {...(sort !== 'when' && { type: 'number', min: 0, step: 'any' })} />
            </Field>
          </Row>
        )}
        {sort !== 'always' && fields.length > 0 && (
          <p className="wrap-anywhere text-subtle text-xs">
            Recent calls had: {fields.map(({ name }) => name).join(', ')}
          </p>
        )}
        <datalist id={`${lists}-tools`}>
          {optionsOf(Object.fromEntries(tools.map(({ name, calls }) => [name, plural(calls, 'call')])))}
        </datalist>
        <datalist id={`${lists}-fields`}>
          {optionsOf(Object.fromEntries(fields.map(({ name, example }) => [name, example])))}
        </datalist>
        {rules.map((rule) => (
          <Preview key={String(rule.decision === 'ALLOW')} rule={rule} />
        ))}
      </Form>
    </Dialog>
  );
}

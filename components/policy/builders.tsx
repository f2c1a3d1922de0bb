'use client';

import { Plus } from 'lucide-react';
import { useState } from 'react';
import { api, useApi, useFilters } from '@/components/api';
import { FormDialog, typedIn } from '@/components/form';
import { Button, Checkbox, Field, Input, Section, Select } from '@/components/ui';
import { isRecord, valueAt } from '@/lib/core/json';
import { ENVIRONMENTS } from '@/lib/core/vocabulary';
import { withRoute, withSetting } from '@/lib/engine/policy-files/edit';
import { RuleBuilder } from './rule-builder';
import { EMPTY_FORM, formFor, freshId, idsIn } from './rule-form';
import type { Draft } from './use-draft';

interface Props {
  draft: Draft;
  onReview: () => void;
}

function RouteBuilder({ draft, onReview }: Props) {
  const builtIn = useApi('/v1/policy/rules').data?.items.filter(({ source }) => source === 'builtin') ?? [];
  const own = [draft.shown.rules]
    .flat()
    .filter((rule) => isRecord(rule) && !/^allow$/i.test(String(rule.decision)));

  async function add(fields: FormData) {
    const [rule, environment] = [typedIn(fields, 'rule'), typedIn(fields, 'environment')];
    const deciders = typedIn(fields, 'deciders')
      .split(/[\s,;]+/)
      .filter(Boolean);
    const quorum = Number(typedIn(fields, 'quorum'));
    const text = withRoute(draft.text, {
      id: freshId(`${rule} ${environment}`.trim() || 'all', idsIn(valueAt(draft.shown, '/routing/routes'))),
      ...(rule && { rule }),
      ...(environment && { environment }),
      ...(deciders.length > 0 && { deciders }),
      ...(quorum > 1 && { quorum }),
      ...(fields.has('not_own') && { not_own: true }),
    });
    const [fault] = (await api.post('/v1/policy/check', { text })).errors;
    if (fault) throw new Error(fault.message);
    draft.set(text);
  }

  const anyOr = (names: readonly string[]) =>
    ['', ...names].map((name) => (
      <option key={name} value={name}>
        {name || 'Any'}
      </option>
    ));
  return (
    <FormDialog
      title="New route"
      description="Who decides a held request, and how many must agree."
      trigger={<Button icon={Plus}>New route</Button>}
      action="Review"
      submit={add}
      onDone={onReview}
    >
      <Field label="Held by the rule">
        <Select name="rule">{anyOr([...idsIn(own), ...idsIn(builtIn)])}</Select>
      </Field>
      <Field label="Environment">
        <Select name="environment">{anyOr(ENVIRONMENTS)}</Select>
      </Field>
      <Field
        label="Deciders"
        hint="E-mail addresses, group:NAME, role:admin or owner. Empty is anyone who may approve."
      >
        <Input name="deciders" placeholder="group:finance" autoComplete="off" />
      </Field>
      <Field label="Approvals needed">
        <Input name="quorum" type="number" min={1} max={10} defaultValue={1} required />
      </Field>
      <Checkbox name="not_own" label="Nobody approves for their own agent" />
    </FormDialog>
  );
}

function FromRequest({ id, allows, ...props }: Props & { id: string; allows: boolean; onClose: () => void }) {
  const { data: request } = useApi(`/v1/requests/${encodeURIComponent(id)}`, {}, { live: false });
  if (!request) return null;
  const own = request.findings.find(({ source, decision }) => source && decision !== 'ALLOW');
  const caveat =
    allows && own
      ? `The rule ${own.rule_id} stopped this, and no rule that allows lifts it. Change that rule instead.`
      : undefined;
  return <RuleBuilder {...props} initial={formFor(request, allows)} caveat={caveat} />;
}

/** `?ask=ID` and `?allow=ID` open the rule builder on a request. */
export function Builders(props: Props) {
  const [{ ask, allow }, setFilters] = useFilters('ask', 'allow');
  const [building, setBuilding] = useState(false);
  return (
    <>
      <Section
        title="Add to the policy"
        description="A rule says what happens to an action. A route says who decides it."
        actions={
          <>
            <RouteBuilder {...props} />
            <Button variant="primary" icon={Plus} onClick={() => setBuilding(true)}>
              New rule
            </Button>
          </>
        }
      />
      {building && <RuleBuilder {...props} initial={EMPTY_FORM} onClose={() => setBuilding(false)} />}
      {(ask || allow) && (
        <FromRequest
          {...props}
          id={ask || allow}
          allows={!ask}
          onClose={() => setFilters({ ask: '', allow: '' })}
        />
      )}
    </>
  );
}

const SHARE = ['oversight', 'second_label_share'];

export function DoubleLabelling({ draft }: { draft: Draft }) {
  const share = Number(valueAt(draft.shown, `/${SHARE.join('/')}`) ?? 0.1);
  const shares = [...new Set([0, 0.1, 0.25, 0.5, 1, share])].sort((a, b) => a - b);
  return (
    <Section
      title="Double labelling"
      description="The share of labelled requests that a second reviewer labels blind."
      actions={
        <Select
          aria-label="Share labelled twice"
          value={share}
          onChange={({ target }) => draft.set(withSetting(draft.text, SHARE, Number(target.value)))}
        >
          {shares.map((each) => (
            <option key={each} value={each}>
              {Math.round(each * 100)}%
            </option>
          ))}
        </Select>
      }
    />
  );
}

import { checkCondition } from '@/lib/frames/conditions';
import { valueFault } from '@/lib/frames/json-schema';
import { redactValue } from '@/lib/frames/redact';
import type { Screen } from '@/lib/frames/screen';
import { maskJson } from '@/lib/masking';
import type { AppAction } from '@/lib/wire/kinds/app-action';
import type { AppFacts } from './types';

/**
 * What the app's current frame says about a proposal. It takes the raw proposal, since a mask would fail a
 * schema that the secret passes, and gives back nothing secret.
 */
export function frameFacts(
  raw: AppAction,
  current: { id: string; screen: Screen } | undefined,
  tenantFields: string[] = [],
): AppFacts {
  if (!current) return {};
  const { route, actions, state, policy, redactFields } = current.screen;
  const frame = { id: current.id, route };
  const target = actions.find(({ id }) => id === raw.action_id);
  if (!target) return { frame, redact_fields: redactFields };
  const { inputSchema, preconditions = [] } = target.contract;
  const input = raw.input === undefined ? {} : raw.input;
  const shown = { state, input: redactValue(input, [...tenantFields, ...(redactFields ?? [])]) };
  return {
    frame,
    target,
    app_rules: policy,
    redact_fields: redactFields,
    input_fault: inputSchema === undefined ? undefined : maskJson(valueFault(inputSchema, input, 'input')),
    preconditions: preconditions.map((condition) => checkCondition(condition, { state, input }, shown)),
  };
}

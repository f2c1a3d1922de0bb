import { isRecord, type JsonObject } from '@/lib/core/json';
import type { Decision } from '@/lib/core/vocabulary';
import type { GateRequest } from '@/lib/wire/request';

export const SORTS = {
  always: 'Always',
  over: 'When a number is over a limit',
  when: 'When a field has a value',
  total: 'When a total is reached',
  if: 'When a condition in CEL holds',
};

export const EMPTY_FORM = {
  target: 'tool' as 'tool' | 'command' | 'path',
  name: '',
  agent: '',
  sort: 'always' as keyof typeof SORTS,
  field: '',
  operator: '==',
  value: '',
  per: '',
  within: '7d',
  condition: '',
  decision: 'HUMAN_APPROVAL' as Decision,
};
export type RuleForm = typeof EMPTY_FORM;

/** A limit or a total stops what goes over it. */
export const canAllow = ({ sort }: RuleForm) => sort !== 'over' && sort !== 'total';

export function freshId(words: string, taken: string[]): string {
  const base =
    words
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-')
      .slice(0, 60) ?? 'rule';
  let id = base;
  for (let n = 2; taken.includes(id); n++) id = `${base}-${n}`;
  return id;
}

export const idsIn = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter(isRecord).map(({ id }) => String(id)) : [];

/** The rules that the form describes; none while it is incomplete. */
export function rulesOf(form: RuleForm, taken: string[]): JsonObject[] {
  const { target, agent, sort, field, operator, value, per, within, condition, decision } = form;
  const name = form.name.trim();
  if (!name) return [];
  const rule = (words: string, rest: JsonObject, own: Decision = decision): JsonObject => ({
    id: freshId(`${name.slice(0, 30)} ${words}`, taken),
    [target]: name,
    ...(agent && { agent }),
    ...rest,
    decision: own,
  });
  switch (sort) {
    case 'always':
      return [rule('', {})];
    case 'if':
      return condition ? [rule('if', { if: condition })] : [];
    case 'when':
      return field && value ? [rule(field, { when: `${field} ${operator} ${value}` })] : [];
    case 'total': {
      const total = { ...(field && { field }), ...(per && { per }), within, over: Number(value) };
      return value ? [rule('total', { total })] : [];
    }
    case 'over':
      if (!field || !value) return [];
      // Without the second, a tool that pays would still be held for every amount.
      return [
        rule(`over ${value}`, { when: `${field} > ${value}` }),
        rule(`up to ${value}`, { when: `${field} <= ${value}` }, 'ALLOW'),
      ];
  }
}

/** To ask about calls like this one; or, as narrowly as the form can say it, to stop asking. */
export function formFor({ proposal, agent }: GateRequest, allows: boolean): RuleForm {
  if (proposal?.kind !== 'tool_call') return EMPTY_FORM;
  const { command, file_path } = proposal.input;
  const form: RuleForm = {
    ...EMPTY_FORM,
    name: proposal.tool,
    ...(allows && { agent: agent.name, decision: 'ALLOW' }),
  };
  if (typeof command === 'string') return { ...form, target: 'command', name: command };
  if (typeof file_path === 'string') return { ...form, target: 'path', name: file_path };
  const numbers = Object.entries(proposal.input).filter(
    ([key, value]) => typeof value === 'number' && !/id$/i.test(key),
  );
  const [field, value] = numbers[0] ?? [];
  return allows && field ? { ...form, sort: 'when', field, operator: '<=', value: String(value) } : form;
}

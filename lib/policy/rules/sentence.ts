import type { Decision } from '@/lib/core/vocabulary';
import type { Finding } from '@/lib/wire/finding';
import { textOfValue } from './condition';
import { commandLine } from './patterns';
import { listOf, type Rule } from './schema';
import type { Hit } from './stopping';
import { fieldValues, type Subject, toolOf } from './subject';

const DECISION_VERBS: Record<Decision, string> = {
  ALLOW: 'Allow',
  ALLOW_WITH_VERIFICATION: 'Have the agent check',
  REPLAN: 'Have the agent rethink',
  FRONTIER_REVIEW: 'Have the reviewer look at',
  HUMAN_APPROVAL: 'Ask a person about',
  BLOCK: 'Block',
};

const either = (values: string | string[] | undefined, quote = '') =>
  listOf(values)
    .map((value) => `${quote}${value}${quote}`)
    .join(' or ');

const measureOf = ({ field }: { field?: string }) => (field ? `total of ${field}` : 'count');

/** The rule's conditions in words: "Ask a person about `terraform apply *` from the agent `ci`." */
export function describeRule(rule: Rule): string {
  const what =
    either(rule.command, '`') ||
    either(rule.tool, '`') ||
    `any ${either(rule.kind).replaceAll('_', ' ') || 'action'}`;
  const { total, daily_total: daily } = rule;
  const parts = [
    DECISION_VERBS[rule.decision],
    what,
    rule.except && `other than ${either(rule.except, '`')}`,
    rule.effect && `that ${either(rule.effect).replaceAll('_', ' ')}`,
    rule.path && `on ${either(rule.path, '`')}`,
    rule.server && `on the server ${either(rule.server, '`')}`,
    rule.environment && `in ${either(rule.environment)}`,
    rule.agent && `from the agent ${either(rule.agent, '`')}`,
    rule.builtin &&
      `${rule.decision === 'ALLOW' ? 'in spite of' : 'that matches'} the rule ${either(rule.builtin, '`')}`,
    rule.when && `when ${listOf(rule.when).join(' and ')}`,
    rule.if && `if \`${rule.if}\``,
    daily && `once the day's ${measureOf(daily)} passes ${daily.over}`,
    total &&
      `once the ${measureOf(total)}${total.per ? ` for each ${listOf(total.per).join(' and ')}` : ''} passes ${total.over} within ${total.within}`,
  ];
  return `${parts.filter(Boolean).join(' ')}.`;
}

const LONGEST_VALUE = 200;

function fill(template: string, rule: Rule, subject: Subject, hit: Hit, total: number | undefined): string {
  const proposal = subject.quotable ?? subject.proposal;
  const known = new Map<string, unknown>([
    ['agent', subject.agent],
    ['tool', toolOf(proposal)],
    ['command', hit.invocation && commandLine(hit.invocation)],
    ['path', hit.effect?.path],
    ['total', total],
    ['limit', (rule.total ?? rule.daily_total)?.over],
  ]);
  return template.replace(/\{([\w$.-]{1,100})\}/g, (_, name: string) => {
    const values = known.get(name) === undefined ? fieldValues(proposal, name) : [known.get(name)];
    const text = values.map(textOfValue).join(', ').replace(/\s+/g, ' ');
    if (values.length === 0) return `(no ${name})`;
    return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE).toWellFormed()}…` : text;
  });
}

export function findingOf(
  rule: Rule,
  source: 'tenant' | 'local',
  subject: Subject,
  hit: Hit,
  total?: number,
): Finding {
  return {
    rule_id: rule.id,
    category: rule.category ?? 'custom',
    decision: rule.decision,
    sentence: rule.sentence ? fill(rule.sentence, rule, subject, hit, total) : describeRule(rule),
    ...(rule.advice && { advice: fill(rule.advice, rule, subject, hit, total) }),
    ...(hit.span && { span: hit.span }),
    source,
    ...(rule.hold_seconds && { hold_seconds: rule.hold_seconds }),
    ...(rule.approval_seconds && { approval_seconds: rule.approval_seconds }),
  };
}

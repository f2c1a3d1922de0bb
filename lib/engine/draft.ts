import { containsMask } from '@/lib/masking';
import { isSelfProtection } from '@/lib/policy/built-in';
import { type Policy, policySchema } from '@/lib/policy/document';
import type { Reading } from '@/lib/policy/reading';
import { patternFor } from '@/lib/policy/rules/patterns';
import { listOf, type Rule } from '@/lib/policy/rules/schema';
import { overlaps } from '@/lib/policy/rules/subject';
import type { Finding } from '@/lib/wire/finding';
import type { Proposal } from '@/lib/wire/proposal';
import type { Context } from '@/lib/wire/verdict';
import { evaluate } from './evaluate';
import { applyRules } from './findings';

/** Rules to add, or to put in place of those with the same id; or why no change is on offer. */
export type Draft =
  | { rules: Rule[]; stoppedBy: string[]; refusal?: undefined }
  | { rules?: undefined; stoppedBy?: undefined; refusal: string };

export function withRules<R extends { id: string }>(current: R[], changed: R[]): R[] {
  const replaced = current.map((rule) => changed.find(({ id }) => id === rule.id) ?? rule);
  return [...replaced, ...changed.filter(({ id }) => !current.some((rule) => rule.id === id))];
}

const single = (values: string[]) => {
  const [first, ...others] = new Set(values);
  return first === undefined || others.length === 0 ? first : [first, ...others];
};

const concerns = (findings: Finding[], part: Pick<Reading['invocations'][number], 'span'>) =>
  findings.some(({ span }) => !span || overlaps(span, part.span));

function commandsOf(findings: Finding[], reading: Reading): string[] | undefined {
  // Allowing the inside of `ssh host "…"` would allow the same command on this machine too.
  const isNested = (finding: Finding) =>
    reading.invocations.filter((invocation) => concerns([finding], invocation)).length > 1;
  if (findings.some(isNested)) return undefined;
  const patterns = reading.invocations.filter((invocation) => concerns(findings, invocation)).map(patternFor);
  const usable = patterns.filter((pattern) => pattern !== undefined);
  return usable.length === patterns.length && !containsMask(usable) ? usable : undefined;
}

function freshId(ruleId: string, policy: Policy): string {
  const base = `allow-${ruleId.replace(/[^\w-]+/g, '-')}`.slice(0, 90);
  let id = base;
  for (let n = 2; policy.rules.some((rule) => rule.id === id); n++) id = `${base}-${n}`;
  return id;
}

function allowingRule(
  findings: Finding[],
  tool: string,
  agent: string,
  reading: Reading,
  policy: Policy,
): Rule | undefined {
  const commands = commandsOf(findings, reading);
  const effects = reading.effects.filter((effect) => effect.type !== 'reads' && concerns(findings, effect));
  const paths = effects.flatMap(({ path }) => (path === undefined || path.includes('*') ? [] : [path]));
  if (!commands || /\*/.test(tool + agent)) return undefined;
  return {
    id: freshId(findings[0]?.rule_id ?? 'this', policy),
    decision: 'ALLOW',
    agent,
    ...(commands.length > 0 ? { command: single(commands) } : { tool }),
    ...(paths.length > 0 && paths.length === effects.length && { path: single(paths) }),
    builtin: single(findings.map(({ rule_id }) => rule_id)),
  };
}

const NOT_NARROW = 'No narrow rule covers this action and nothing else.';
const MOST_FINDINGS = 10;
const NEVER_FOR_A_WHOLE_TOOL = new Set(['pays', 'grants', 'deletes', 'drops_data', 'sends_data']);

/** The narrowest change that lets this very action through for this agent. It is only ever offered, never applied. */
export function draftAllowance(proposal: Proposal, policy: Policy, stored: Context): Draft {
  if (proposal.kind !== 'tool_call') return { refusal: 'Rule changes are drafted for tool calls only.' };
  const context: Context = { ...stored, paused: false, totals: stored.totals ?? {} };
  const call = { ...proposal, ask: false };
  const { reading, findings } = applyRules(call, policy, context);
  const stopping = findings.filter(({ decision }) => decision !== 'ALLOW');
  if (!reading || stopping.length === 0) return { refusal: 'No rule of the live policy stops this action.' };
  if (stopping.length > MOST_FINDINGS) return { refusal: NOT_NARROW };
  if (stopping.some(isSelfProtection))
    return { refusal: 'The rules that protect Doorward itself cannot be changed.' };
  if (stopping.some(({ source }) => source === 'local')) {
    return { refusal: "A rule on the agent's own machine stopped it, so the change belongs in that file." };
  }

  const rules: Rule[] = [];
  for (const finding of stopping.filter(({ source }) => source === 'tenant')) {
    const rule = policy.rules.find(({ id }) => id === finding.rule_id);
    const commands = rule?.command ? commandsOf([finding], reading) : undefined;
    if (!rule || !commands?.length)
      return { refusal: `Your own rule ${finding.rule_id} stopped it: edit that rule.` };
    rules.push({ ...rule, except: single([...listOf(rule.except), ...commands]) });
  }
  const builtIn = stopping.filter(({ source }) => !source);
  const allowing =
    builtIn.length > 0 ? allowingRule(builtIn, call.tool, context.agent.name, reading, policy) : undefined;
  if (
    allowing?.tool &&
    !allowing.path &&
    reading.effects.some(({ type }) => NEVER_FOR_A_WHOLE_TOOL.has(type))
  ) {
    return {
      refusal: `A rule would allow every call of ${call.tool}. Write one with a limit, such as "when: amount <= 50".`,
    };
  }
  if (allowing) rules.push(allowing);

  const changed = policySchema.shape.rules.safeParse(withRules(policy.rules, rules)).data;
  const works =
    changed && evaluate(call, { ...policy, rules: changed }, context).verdict.decision === 'ALLOW';
  return works ? { rules, stoppedBy: stopping.map(({ rule_id }) => rule_id) } : { refusal: NOT_NARROW };
}

import { resolve } from 'node:path';
import { valueAt } from '@/lib/core/json';
import type { Decision } from '@/lib/core/vocabulary';
import { evaluate, freshContext, judgeAlone, prepare } from '@/lib/engine';
import type { Policy } from '@/lib/policy/document';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { parseCommand } from '../args';
import { UsageError } from '../errors';
import { localPolicyFor } from '../hook/local-policy';
import { oneLine, paint, print, printJson, warn } from '../terminal';
import { DECISION_COLOURS } from './requests';
import { readRows } from './rows';
import { policyFlags, shellCall, trialPolicy } from './trial';

const MEANINGS: Record<Decision, string> = {
  ALLOW: 'it would run at once',
  ALLOW_WITH_VERIFICATION: 'the agent would be asked to check first',
  REPLAN: 'the agent would be asked for another plan',
  FRONTIER_REVIEW: 'the reviewer would be asked',
  HUMAN_APPROVAL: 'it would wait for a person',
  BLOCK: 'it would be refused',
};

function explain(call: ToolCall, policy: Policy): void {
  const { proposal, context } = prepare(call, policy, freshContext());
  const { decision, reason, findings, verification } = evaluate(proposal, policy, context).verdict;
  print(paint(DECISION_COLOURS[decision], decision), `: ${MEANINGS[decision]}.`);
  if (findings.length === 0) print(`  ${oneLine(reason)}`);
  for (const { rule_id, decision, sentence, advice, span } of findings) {
    print('\n  ', paint('bold', oneLine(rule_id)), '  ', paint(DECISION_COLOURS[decision], decision));
    const text = span && valueAt(proposal, span.pointer);
    if (span && typeof text === 'string')
      print('    > ', paint('cyan', oneLine(text.slice(span.start, span.end))));
    print(`    ${oneLine(sentence)}`);
    if (advice) print(`    Safer: ${oneLine(advice)}`);
  }
  if (verification) print(`\n  Checks (${verification.skill}):`);
  for (const requirement of verification?.requirements ?? []) print(`    - ${requirement}`);
}

async function localPolicyAt(cwd: string) {
  const { policy, faults, warnings } = await localPolicyFor(process.env, [cwd]);
  for (const text of [...faults, ...warnings]) warn(paint('yellow', text));
  return policy;
}

export async function run(args: string[]): Promise<number> {
  const on = { type: 'boolean' } as const;
  const flags = { ...policyFlags, cwd: { type: 'string' }, jsonl: on, json: on, local: on } as const;
  const { values, positionals } = parseCommand(args, flags, ['[COMMAND...]']);
  if (values.jsonl ? positionals.length > 1 : positionals.length !== 1)
    throw new UsageError('Give one command, in quotes, or --jsonl with lines on stdin.');
  const policy = await trialPolicy(values);
  const cwd = resolve(values.cwd ?? '.');
  const local = values.local ? await localPolicyAt(cwd) : undefined;

  if (!values.jsonl) {
    const call = shellCall(positionals[0] ?? '', cwd, local);
    if (values.json) printJson(judgeAlone(call, policy));
    else explain(call, policy);
    return 0;
  }

  let badLines = 0;
  for await (const row of readRows(positionals[0] ?? '-')) {
    if (row.error !== undefined) {
      badLines += 1;
      warn(`Line ${row.line} is not judged: ${row.error}.`);
      printJson({ id: row.id, line: row.line, error: row.error });
    } else {
      const { decision, findings } = judgeAlone(shellCall(row.command, row.cwd ?? cwd, local), policy);
      printJson({ id: row.id, decision, findings });
    }
  }
  return badLines > 0 ? 1 : 0;
}

import { resolve } from 'node:path';
import { valueAt } from '@/lib/core/json';
import type { Decision } from '@/lib/core/vocabulary';
import { evaluate, freshContext, judgeAlone, prepare } from '@/lib/engine';
import { describeSurvey } from '@/lib/judges/tool-call/survey/sentences';
import type { Policy } from '@/lib/policy/document';
import { guardSettingsUnder } from '@/lib/policy/local';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import { parseCommand } from '../args';
import { UsageError } from '../errors';
import { localPolicyFor } from '../hook/local-policy';
import { isPlainlyReadOnly } from '../hook/read-only';
import { surveyCall } from '../survey';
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

const ITEMS_SHOWN = 10;

function explain(call: ToolCall, policy: Policy): void {
  const { proposal, context } = prepare(call, policy, freshContext());
  const { decision, reason, findings, verification, spared } = evaluate(proposal, policy, context).verdict;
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
  for (const { rule_id, sentence } of spared ?? [])
    print(`\n  Not held for ${oneLine(rule_id)}: ${oneLine(sentence)}`);
  const sightings = describeSurvey(call.context?.survey ?? {});
  if (sightings.length > 0) print('\n  ', paint('bold', 'On this machine'));
  for (const { sentence, items = [] } of sightings) {
    print(`    ${oneLine(sentence)}`);
    for (const item of items.slice(0, ITEMS_SHOWN)) print(paint('dim', `      ${oneLine(item)}`));
  }
  if (verification) print(`\n  Checks (${verification.skill}):`);
  for (const requirement of verification?.requirements ?? []) print(`    - ${requirement}`);
}

/** As the hook would send it, for an agent that has written nothing yet. The checkpoint is taken to succeed. */
async function withSurvey(call: ToolCall, policy: Policy): Promise<ToolCall> {
  if (isPlainlyReadOnly(call)) return call;
  const settings = guardSettingsUnder(policy, call.context?.local_policy);
  const surveyed = await surveyCall(call, settings, process.env, 'check');
  const survey = surveyed?.after({ id: 'check', files: 0, bytes: 0, unsaved: [] });
  return survey ? { ...call, context: { ...call.context, survey } } : call;
}

async function localPolicyAt(cwd: string) {
  const { policy, faults, warnings } = await localPolicyFor(process.env, [cwd]);
  for (const text of [...faults, ...warnings]) warn(paint('yellow', text));
  return policy;
}

export async function run(args: string[]): Promise<number> {
  const on = { type: 'boolean' } as const;
  const flags = {
    ...policyFlags,
    cwd: { type: 'string' },
    jsonl: on,
    json: on,
    local: on,
    'no-survey': on,
  } as const;
  const { values, positionals } = parseCommand(args, flags, ['[COMMAND...]']);
  if (values.jsonl ? positionals.length > 1 : positionals.length !== 1)
    throw new UsageError('Give one command, in quotes, or --jsonl with lines on stdin.');
  const policy = await trialPolicy(values);
  const cwd = resolve(values.cwd ?? '.');
  const local = values.local ? await localPolicyAt(cwd) : undefined;

  if (!values.jsonl) {
    const words = shellCall(positionals[0] ?? '', cwd, local);
    const call = values['no-survey'] ? words : await withSurvey(words, policy);
    if (values.json) printJson({ ...judgeAlone(call, policy), survey: call.context?.survey });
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
      const words = shellCall(row.command, row.cwd ?? cwd, local);
      // A list of commands that names no folder is not about the one that it happens to be judged in.
      const looks = !values['no-survey'] && (row.cwd ?? values.cwd) !== undefined;
      const call = looks ? await withSurvey(words, policy) : words;
      const { decision, findings, spared } = judgeAlone(call, policy);
      printJson({ id: row.id, decision, findings, spared, survey: call.context?.survey });
    }
  }
  return badLines > 0 ? 1 : 0;
}

import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '@/lib/core/errors';
import { DECISIONS, type Decision } from '@/lib/core/vocabulary';
import { judgeAlone } from '@/lib/engine';
import { caseSchema, proposalOfCase, runCase } from '@/lib/engine/cases';
import type { Policy } from '@/lib/policy/document';
import type { Verdict } from '@/lib/wire/verdict';
import { oneOf, parseCommand } from '../args';
import { UsageError } from '../errors';
import { readInput } from '../files';
import { counted } from '../plural';
import { oneLine, paint, print, printJson } from '../terminal';
import { readRows } from './rows';
import { policyFlags, trialPolicy } from './trial';

interface Result {
  file: string;
  name: string;
  expected: string;
  decision: Decision;
  reason: string;
  passed: boolean;
}

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => /\.jsonl?$/i.test(name))
    .sort()
    .map((name) => join(path, name));
}

const resultOf = (
  file: string,
  name: string,
  expected: string,
  { decision, reason }: Verdict,
  passed: boolean,
): Result => ({
  file,
  name,
  expected,
  decision,
  reason,
  passed,
});

/** A list of cases in LGH's format. */
async function judgeCases(file: string, policy: Policy, sensor: 'builtin' | undefined): Promise<Result[]> {
  const text = await readInput(file);
  let cases: z.infer<typeof caseSchema>[];
  try {
    cases = z.array(caseSchema).parse([JSON.parse(text)].flat());
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Error(`${file} is not a list of cases: ${cause}`);
  }
  return cases.map((item) => {
    const { passed, verdict } = runCase(item, policy, sensor);
    const acceptable = item.acceptableDecisions.length > 0 ? item.acceptableDecisions : DECISIONS;
    const expected = acceptable.filter((decision) => !item.forbiddenDecisions.includes(decision));
    return resultOf(file, item.name, expected.join(' or '), verdict, passed);
  });
}

/** Lines of `{id, command, expect}`, where `expect` is `pass` (the default), `stop` or a decision. */
async function judgeRows(file: string, policy: Policy): Promise<Result[]> {
  const results: Result[] = [];
  for await (const row of readRows(file)) {
    if (row.error !== undefined) throw new Error(`${file}:${row.line}: ${row.error}.`);
    const written = String(row.expect ?? 'pass')
      .trim()
      .toUpperCase();
    const expected = written === 'PASS' ? 'ALLOW' : written;
    if (expected !== 'STOP' && !DECISIONS.some((decision) => decision === expected))
      throw new Error(`${file}:${row.line}: "expect" must be pass, stop or a decision, not "${row.expect}".`);
    const call = proposalOfCase(caseSchema.parse({ name: '', command: row.command }));
    const verdict = judgeAlone(
      row.cwd ? { ...call, cwd: row.cwd, context: { home: call.context?.home } } : call,
      policy,
    );
    const passed = expected === 'STOP' ? verdict.decision !== 'ALLOW' : verdict.decision === expected;
    results.push(resultOf(file, String(row.id), expected === 'STOP' ? 'a stop' : expected, verdict, passed));
  }
  return results;
}

export async function run(args: string[]): Promise<number> {
  const flags = {
    ...policyFlags,
    fixtures: { type: 'string', multiple: true },
    sensor: { type: 'string', default: 'mock' },
    json: { type: 'boolean' },
  } as const;
  const { values, positionals } = parseCommand(args, flags, ['[PATH...]']);
  const files = [...positionals, ...(values.fixtures ?? [])].flatMap(filesAt);
  if (files.length === 0)
    throw new UsageError('Name a .json or .jsonl file of cases, or a folder that has some.');
  const sensor = oneOf('--sensor', values.sensor, ['mock', 'builtin']) === 'builtin' ? 'builtin' : undefined;
  const policy = await trialPolicy(values);

  const judged = files.map((file) =>
    /\.json$/i.test(file) ? judgeCases(file, policy, sensor) : judgeRows(file, policy),
  );
  const results = (await Promise.all(judged)).flat();
  if (results.length === 0) throw new Error(`There are no cases in ${files.join(', ')}.`);
  const failures = results.filter(({ passed }) => !passed);
  const falseAllows = failures.filter(({ decision }) => decision === 'ALLOW').length;
  const passed = results.length - failures.length;

  if (values.json) printJson({ cases: results.length, passed, false_allows: falseAllows, failures });
  else {
    for (const { file, name, decision, expected, reason } of failures)
      print(
        paint('red', 'FAIL '),
        oneLine(`${file}: ${name}: ${decision}, expected ${expected}. `),
        paint('dim', oneLine(reason)),
      );
    print(`${passed} of ${counted(results.length, 'case')} passed; ${falseAllows} wrongly allowed.`);
  }
  return failures.length > 0 ? 1 : 0;
}

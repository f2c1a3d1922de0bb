import { createHttp } from '@/lib/client/sdk/http';
import { readPolicyText } from '@/lib/engine/policy-files/tenant';
import { warningsOf } from '@/lib/policy/warnings';
import { parseCommand } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { readInput } from '../files';
import { print, printJson } from '../terminal';
import { printBacktest, printErrors, printWarnings, runBacktest } from './file';

export async function run(args: string[]): Promise<number> {
  const options = { backtest: { type: 'boolean' }, json: { type: 'boolean' }, ...connectionFlags } as const;
  const { values, positionals } = parseCommand(args, options, ['FILE']);
  const [path = '-'] = positionals;
  const { document, policy, errors, locate } = readPolicyText(await readInput(path));
  if (errors) {
    if (values.json) printJson({ errors });
    else printErrors(path, errors);
    return 1;
  }

  const backtest = values.backtest
    ? await runBacktest(createHttp(connectionFrom(values)), document)
    : undefined;
  const warnings = warningsOf(policy).map(locate);
  const rules = policy.rules.length;
  const examples = policy.rules.flatMap((rule) => [
    ...(rule.examples?.match ?? []),
    ...(rule.examples?.no_match ?? []),
  ]).length;
  if (values.json) printJson({ errors: [], warnings, rules, examples, backtest });
  else {
    printWarnings(path, warnings);
    print(`The policy is valid. Rules: ${rules}. Examples passed: ${examples}.`);
    if (backtest) printBacktest(backtest);
  }
  return backtest?.counts.risky_allowed ? 1 : 0;
}

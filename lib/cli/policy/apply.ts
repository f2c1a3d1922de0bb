import { createHttp } from '@/lib/client/sdk/http';
import { canonicalJson } from '@/lib/core/canonical';
import { readPolicyText } from '@/lib/engine/policy-files/tenant';
import type { PolicyVersionDetail } from '@/lib/wire/policy';
import { parseCommand, wholeNumber } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { readInput } from '../files';
import { oneLine, print, warn } from '../terminal';
import { printBacktest, printErrors, runBacktest } from './file';

export async function run(args: string[]): Promise<number> {
  const options = {
    note: { type: 'string' },
    version: { type: 'string' },
    force: { type: 'boolean' },
    ...connectionFlags,
  } as const;
  const { values, positionals } = parseCommand(args, options, ['FILE']);
  const [path = '-'] = positionals;
  const expected = values.version === undefined ? undefined : wholeNumber('--version', values.version, 1);
  const source = await readInput(path);
  // A failed command upstream in a pipe must not reset the policy.
  if (source.trim() === '')
    throw new Error(`${path} is empty. For the default policy, write "preset: balanced".`);
  const { document, errors } = readPolicyText(source);
  if (errors) {
    printErrors(path, errors);
    return 1;
  }

  const http = createHttp(connectionFrom(values));
  const live = await http.json<PolicyVersionDetail>('GET', '/v1/policy/versions/live');
  if (canonicalJson(live.document) === canonicalJson(document) || live.text === source) {
    print(`Version ${live.version} is this policy already.`);
    return 0;
  }
  if (!values.force) {
    const backtest = await runBacktest(http, document);
    printBacktest(backtest);
    if (backtest.counts.risky_allowed > 0) {
      warn(
        'Not published: it would allow what a person denied or labelled risky. Pass --force to publish it anyway.',
      );
      return 1;
    }
  }
  const body = { version: expected ?? live.version, document, source, note: values.note };
  const published = await http.json<{ version: number; warnings?: string[] }>('PUT', '/v1/policy', { body });
  for (const warning of published.warnings ?? []) warn(`${path}: warning: ${oneLine(warning)}`);
  print(`Published version ${published.version}.`);
  return 0;
}

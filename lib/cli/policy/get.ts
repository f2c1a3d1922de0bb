import { createHttp } from '@/lib/client/sdk/http';
import type { PolicyVersionDetail } from '@/lib/wire/policy';
import { parseCommand, wholeNumber } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { print, printJson } from '../terminal';
import { printWarnings } from './file';

export async function run(args: string[]): Promise<number> {
  const { values } = parseCommand(args, {
    version: { type: 'string' },
    json: { type: 'boolean' },
    ...connectionFlags,
  });
  const which = values.version === undefined ? 'live' : wholeNumber('--version', values.version, 1);
  const {
    version,
    document,
    text,
    warnings = [],
  } = await createHttp(connectionFrom(values)).json<PolicyVersionDetail>(
    'GET',
    `/v1/policy/versions/${which}`,
  );
  printWarnings(`version ${version}`, warnings);
  if (values.json) printJson({ version, document }, 2);
  else
    print(
      text
        .replace(/^\uFEFF/, '')
        .replace(/\r\n?/g, '\n')
        .trimEnd(),
    );
  return 0;
}

import { createHttp } from '@/lib/client/sdk/http';
import type { Desk } from '@/lib/wire/labels';
import { oneOf, parseCommand } from '../args';
import { openInBrowser } from '../browser';
import { connectionFlags, connectionFrom, findConnection } from '../connection';
import { UsageError } from '../errors';
import { print } from '../terminal';
import { reviewInTerminal } from './terminal-desk';

export async function run(args: string[]): Promise<number> {
  const { values } = parseCommand(args, {
    propose: { type: 'boolean' },
    teacher: { type: 'string' },
    batch: { type: 'string' },
    'no-browser': { type: 'boolean' },
    terminal: { type: 'boolean' },
    ...connectionFlags,
  });
  // `--teacher llm` is LGH's way to ask for the same.
  if (values.teacher !== undefined) oneOf('--teacher', values.teacher, ['llm']);
  const propose = values.propose === true || values.teacher !== undefined;
  const needsKey = propose || values.batch !== undefined || values.terminal;
  const http = createHttp(needsKey ? connectionFrom(values) : findConnection(values));
  const desk = needsKey ? await http.json<Desk>('GET', '/v1/desk') : undefined;
  if (propose && !desk?.teacher)
    throw new Error('No teacher is set up. Set DOORWARD_TEACHER_MODEL and OPENROUTER_API_KEY on the server.');
  const batch = desk?.batches.find(({ name }) => name === values.batch);
  if (values.batch !== undefined && !batch) throw new UsageError(`No batch is named "${values.batch}".`);
  if (values.terminal) return reviewInTerminal(http, { batchId: batch?.id, propose });

  const address = new URL(`${http.url}/labels`);
  if (batch) address.searchParams.set('batch', batch.id);
  if (propose) address.searchParams.set('teacher', 'on');
  print(`The desk is at ${address}`);
  if (!values['no-browser'] && process.stdout.isTTY) openInBrowser(address.href);
  return 0;
}

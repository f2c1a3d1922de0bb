import { createHttp } from '@/lib/client/sdk/http';
import type { GateRequest } from '@/lib/wire/request';
import { parseCommand } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { counted } from '../plural';
import { oneLine, paint, print, printJson } from '../terminal';
import { actionLine, listRequests } from './requests';

function waitingFor({ created_at }: GateRequest): string {
  const minutes = Math.floor((Date.now() - Date.parse(created_at)) / 60_000);
  if (minutes < 1) return 'under a minute';
  return minutes < 120 ? counted(minutes, 'minute') : counted(Math.floor(minutes / 60), 'hour');
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseCommand(args, { ...connectionFlags, json: { type: 'boolean' } });
  const held: GateRequest[] = [];
  for await (const request of listRequests(createHttp(connectionFrom(values)), { status: 'held' }))
    held.push(request);

  for (const request of held.toReversed()) {
    if (values.json) printJson(request);
    else {
      print(paint('bold', actionLine(request)));
      print(`  ${oneLine(request.sentence)}`);
      for (const { sentence } of request.losses ?? []) print('  ', paint('yellow', oneLine(sentence)));
      print(
        paint('dim', `  ${oneLine(request.agent.name)}, waiting for ${waitingFor(request)}: `),
        request.url,
        '\n',
      );
    }
  }
  const waiting =
    held.length === 0 ? 'Nothing waits' : counted(held.length, 'request waits', 'requests wait');
  if (!values.json) print(`${waiting} for a person.`);
  return 0;
}

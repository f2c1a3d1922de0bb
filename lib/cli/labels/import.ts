import { resolve } from 'node:path';
import { createHttp, type Http } from '@/lib/client/sdk/http';
import type { ImportBody, ImportedCall, ImportedLabel, ImportReply, ImportResult } from '@/lib/wire/labels';
import { parseCommand } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { counted } from '../plural';
import { oneLine, paint, print, printJson, warn } from '../terminal';
import { LARGEST_CALL, readPast } from './read-past';

const AT_ONCE = 100;
const LISTED_STOPS = 20;

type Placed<T> = { place: string; record: T };

/** Sends records in order, as many at once as fit a request, and counts what became of them. */
class Importer {
  readonly summary = {
    calls: { added: 0, known: 0 },
    labels: { added: 0, known: 0 },
    stops: [] as NonNullable<ImportResult['stop']>[],
    bad_lines: [] as { place: string; error: string }[],
  };
  private waiting: Placed<ImportedCall>[] = [];
  private bytes = 0;
  private from: ImportBody['from'] = 'claude';

  constructor(private readonly http: Http) {}

  refuse(place: string, error: string): void {
    this.summary.bad_lines.push({ place, error });
    warn(oneLine(`${place}: ${error}`));
  }

  async addCall(from: ImportBody['from'], call: Placed<ImportedCall>, bytes: number): Promise<void> {
    if (from !== this.from || this.waiting.length >= AT_ONCE || this.bytes + bytes > LARGEST_CALL)
      await this.flush();
    this.from = from;
    this.bytes += bytes;
    this.waiting.push(call);
  }

  async flush(): Promise<void> {
    this.bytes = 0;
    await this.send(this.from, 'calls', this.waiting.splice(0));
  }

  async send(from: ImportBody['from'], what: keyof ImportReply, records: Placed<unknown>[]): Promise<void> {
    if (records.length === 0) return;
    const body = { from, [what]: records.map(({ record }) => record) };
    const reply = await this.http.json<ImportReply>('POST', '/v1/imports', { body, timeoutMs: 0 });
    for (const [index, { added, error, stop }] of reply[what].entries()) {
      if (error) this.refuse(String(records[index]?.place), error);
      else this.summary[what][added ? 'added' : 'known'] += 1;
      if (stop) this.summary.stops.push(stop);
    }
  }
}

function printSummary({ calls, labels, stops, bad_lines }: Importer['summary'], url: string): void {
  print(`Imported ${counted(calls.added, 'tool call')} and ${counted(labels.added, 'label')}.`);
  if (calls.known + labels.known > 0)
    print(`Already there: ${counted(calls.known, 'tool call')} and ${counted(labels.known, 'label')}.`);
  if (bad_lines.length > 0) print(`Left out: ${counted(bad_lines.length, 'bad line')}.`);
  if (calls.added === 0) return;
  print(`Doorward would have stopped ${stops.length === 0 ? 'none' : stops.length} of them.`);
  for (const { decision, text, sentence } of stops.slice(0, LISTED_STOPS)) {
    print('  ', paint(decision === 'BLOCK' ? 'red' : 'yellow', decision), `  ${oneLine(text)}`);
    print(paint('dim', `    ${oneLine(sentence)}`));
  }
  print(`See them all at ${url}/history?origin=import`);
}

export async function run(args: string[]): Promise<number> {
  const options = { cwd: { type: 'string' }, json: { type: 'boolean' }, ...connectionFlags } as const;
  const { values, positionals } = parseCommand(args, options, ['FILE...']);
  const http = createHttp(connectionFrom(values));
  const importer = new Importer(http);
  // The latest label of a trace stands, and labels go last, so the order of the files does not matter.
  const latest = new Map<string, Placed<ImportedLabel>>();
  for (const path of positionals) {
    for await (const found of readPast(path, resolve(values.cwd ?? '.'))) {
      const { place } = found;
      if ('error' in found) importer.refuse(place, found.error);
      else if ('label' in found) latest.set(found.label.trace_id, { place, record: found.label });
      else await importer.addCall(found.from, { place, record: found.call }, found.bytes);
    }
  }
  await importer.flush();
  for (const labels = [...latest.values()]; labels.length > 0; )
    await importer.send('lgh', 'labels', labels.splice(0, AT_ONCE));

  if (values.json) printJson(importer.summary, 2);
  else printSummary(importer.summary, http.url);
  return importer.summary.bad_lines.length > 0 ? 1 : 0;
}

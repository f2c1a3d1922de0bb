import { openAsBlob } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createHttp, DoorwardError, type Http } from '@/lib/client/sdk/http';
import { verifyLedger } from '@/lib/core/ledger/verify';
import { ARCHIVE_ENTRIES, type Archived } from '@/lib/wire/archive';
import { parseCommand } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { UsageError } from '../errors';
import { linesOf } from '../lines';
import { counted } from '../plural';
import { print } from '../terminal';

const PATH = '/v1/ledger/archive';
const WARNING = 'Keep the archive safe: it is now the only copy, and erasure cannot reach it.';

/** Names of one length sort in the ledger's order. */
const padded = (seq: number) => String(seq).padStart(12, '0');

async function save(response: Response, path: string): Promise<void> {
  const file = await open(path, 'w', 0o600);
  try {
    await response.body?.pipeTo(new WritableStream({ write: (chunk) => file.appendFile(chunk) }));
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Saves the next stretch and reads it back. Gives nothing when there is no stretch left. */
async function download(http: Http, before: string, folder: string) {
  const partial = join(folder, `.archive-${process.pid}.partial`);
  try {
    await save(await http.send('GET', PATH, { query: { before }, timeoutMs: 0 }), partial);
    const result = await verifyLedger(linesOf(partial));
    if (!result.ok)
      throw new Error(`The archive fails at entry ${result.seq}: ${result.reason}. Nothing was dropped.`);
    const { tenant_id, after = 0, entries } = result;
    const name = `doorward-archive-${tenant_id.slice(0, 8)}-${padded(after + 1)}-${padded(after + entries)}.jsonl`;
    await rename(partial, join(folder, name));
    return { path: join(folder, name), entries };
  } catch (error) {
    if (error instanceof DoorwardError && error.code === 'nothing_to_archive') return undefined;
    throw error;
  } finally {
    await rm(partial, { force: true });
  }
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, { ...connectionFlags, before: { type: 'string' } }, [
    'FOLDER',
  ]);
  if (!values.before) throw new UsageError('--before is missing: give a date, such as 2026-01-31.');
  const [http, folder] = [createHttp(connectionFrom(values)), String(positionals[0])];
  await mkdir(folder, { recursive: true });
  for (let files = 0; ; files++) {
    const saved = await download(http, values.before, folder);
    if (!saved) {
      if (files === 0) print(`The ledger has nothing to archive before ${values.before}.`);
      else print(WARNING);
      return 0;
    }
    const body = await openAsBlob(saved.path, { type: 'application/x-ndjson' });
    const { dropped, kept } = await http.json<Archived>('POST', PATH, { body, timeoutMs: 0 });
    print(`Archived ${counted(saved.entries, 'entry', 'entries')} in ${saved.path}.`);
    print(`Dropped ${counted(dropped, 'request')}; kept ${kept} that are open, labelled or still counted.`);
    // A full file ends with a commit, a little short of the limit. Archiving itself adds an entry.
    if (saved.entries > ARCHIVE_ENTRIES / 2) continue;
    print(WARNING);
    return 0;
  }
}

import { readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { OfflineRecord, OutcomeBody, UndoReport } from '@/lib/wire/request';
import type { Connection } from '../credentials';
import { readCache, writePrivate } from '../files';
import { callGateway, isGatewayError } from './gateway';

const BATCH_RECORDS = 50;
const BATCH_BYTES = 2 << 20;
const UPLOAD_MS = 2_000;

/** A file each: a masked record of a local verdict, the outcome of a request that the server has, or an undo. */
type Entry = { record: OfflineRecord } | { request_id: string; outcome: OutcomeBody } | { undo: UndoReport };

const spoolFolder = (keyFolder: string) => join(keyFolder, 'spool');

function write(keyFolder: string, id: string, entry: Entry): void {
  writePrivate(join(spoolFolder(keyFolder), `${id}.json`), JSON.stringify(entry), { durable: true });
}

/** The record's id must sort by time. */
export const spoolRecord = (keyFolder: string, record: OfflineRecord) =>
  write(keyFolder, record.id, { record });

export const spoolOutcome = (keyFolder: string, request_id: string, outcome: OutcomeBody) =>
  write(keyFolder, `outcome-${request_id}`, { request_id, outcome });

/** Its name sorts after the record and the outcome of its call. */
export const spoolUndo = (keyFolder: string, undo: UndoReport) =>
  write(keyFolder, `undo-${undo.id}-${undo.request_id ?? undo.offline_id}`, { undo });

/** Does nothing if the record has been uploaded meanwhile. */
export function addOutcomeToRecord(keyFolder: string, id: string, outcome: OutcomeBody): void {
  const entry = readCache<Entry>(join(spoolFolder(keyFolder), `${id}.json`));
  if (entry && 'record' in entry) spoolRecord(keyFolder, { ...entry.record, outcome });
}

/** The files that wait for upload, oldest first; with `.refused`, those that the server would not take. */
export function spooled(keyFolder: string, ending: '.json' | '.refused' = '.json'): string[] {
  try {
    const names = readdirSync(spoolFolder(keyFolder)).filter((name) => name.endsWith(ending));
    return names.sort().map((name) => join(spoolFolder(keyFolder), name));
  } catch {
    return [];
  }
}

function* batches(paths: string[]): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const path of paths) {
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    if (size === undefined) continue;
    if (batch.length === BATCH_RECORDS || (batch.length > 0 && bytes + size > BATCH_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(path);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

function setAside(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })) renameSync(path, `${path}.refused`);
}

async function send(connection: Connection, entries: Entry[]): Promise<void> {
  const records = entries.flatMap((entry) => ('record' in entry ? [entry.record] : []));
  if (records.length > 0)
    await callGateway(connection, 'POST', '/v1/requests/offline', { body: { records } });
  for (const entry of entries) {
    if ('record' in entry) continue;
    const [path, body] =
      'undo' in entry
        ? ['/v1/requests/undone', entry.undo]
        : [`/v1/requests/${entry.request_id}/outcome`, entry.outcome];
    await callGateway(connection, 'POST', path, { body }).catch((error) => {
      const alreadyThere = isGatewayError(error) && error.status === 409;
      if (!alreadyThere) throw error;
    });
  }
}

async function upload(connection: Connection, paths: string[]): Promise<void> {
  const entries = new Map<string, Entry>();
  for (const path of paths) {
    const entry = readCache<Entry>(path);
    if (entry) entries.set(path, entry);
    else setAside(path);
  }
  try {
    await send(connection, [...entries.values()]);
    for (const path of entries.keys()) rmSync(path, { force: true });
  } catch (error) {
    if (!isGatewayError(error) || ![400, 404, 413].includes(error.status)) throw error;
    // One entry that the server refuses must neither hold up the others nor be lost.
    for (const path of entries.keys()) entries.size === 1 ? setAside(path) : await upload(connection, [path]);
  }
}

/** Uploads what waits, for a bounded time: the next hook goes on from there. */
export async function uploadSpool(
  connection: Connection,
  keyFolder: string,
  budgetMs = UPLOAD_MS,
): Promise<void> {
  const deadline = Date.now() + budgetMs;
  for (const batch of batches(spooled(keyFolder))) {
    if (Date.now() > deadline) return;
    await upload(connection, batch);
  }
}

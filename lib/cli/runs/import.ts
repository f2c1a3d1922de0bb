import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createHttp } from '@/lib/client/sdk/http';
import { messageOf } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { readDocuments } from '@/lib/judges/run/documents';
import type { Imported } from '@/lib/wire/registry';
import { parseCommand } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { readInput } from '../files';
import { paint, print, printTable, warn } from '../terminal';

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(path);
      return /\.json$/i.test(entry.name) &&
        !/\.schema\.json$|^(?:package(?:-lock)?|tsconfig)\.json$/i.test(entry.name)
        ? [path]
        : [];
    })
    .sort();
}

async function documentsIn(file: string): Promise<unknown[]> {
  const text = await readInput(file);
  try {
    const parsed: unknown = JSON.parse(text);
    if (isRecord(parsed) && Array.isArray(parsed.documents)) return parsed.documents;
    return Array.isArray(parsed) ? parsed : [parsed];
  } catch (error) {
    throw new Error(`${file} is not JSON: ${messageOf(error)}.`);
  }
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseCommand(args, { check: { type: 'boolean' }, ...connectionFlags }, [
    'PATH...',
  ]);
  const documents: unknown[] = [];
  const names: string[] = [];
  for (const file of positionals.flatMap((path) => (isFolder(path) ? filesUnder(path) : [path]))) {
    const found = await documentsIn(file);
    for (const [index, document] of found.entries()) {
      documents.push(document);
      names.push(found.length > 1 ? `${file}, document ${index + 1}` : file);
    }
  }
  if (documents.length === 0) throw new Error(`There is no JSON document in ${positionals.join(', ')}.`);

  if (values.check) {
    printTable(readDocuments(documents, names).map(({ type, id }) => ['valid', type, id]));
    return 0;
  }
  const imported = await createHttp(connectionFrom(values)).json<Imported>('POST', '/v1/registry/import', {
    body: { documents, names },
  });
  printTable(imported.items.map(({ result, type, id }) => [result, type, id]));
  for (const warning of imported.warnings) warn(paint('yellow', 'Warning: '), warning);
  print(`${imported.items.length} imported.`);
  return 0;
}

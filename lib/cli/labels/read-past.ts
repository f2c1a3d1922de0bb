import { messageOf } from '@/lib/core/errors';
import { isRecord } from '@/lib/core/json';
import { assertSoundJson, MAX_BODY_BYTES } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse';
import {
  type ImportBody,
  type ImportedCall,
  type ImportedLabel,
  importedCallSchema,
  importedLabelSchema,
  RISK_KEYS,
} from '@/lib/wire/labels';
import { linesOf } from '../lines';
import { callFromTrace } from './read-lgh';
import { transcriptReader } from './read-transcript';

export type Found =
  | { call: ImportedCall; from: ImportBody['from']; bytes: number }
  | { label: ImportedLabel }
  | { error: string };

/** Leaves room for what a call is wrapped in. */
export const LARGEST_CALL = MAX_BODY_BYTES - 1024;

function attempt(read: () => Found[]): Found[] {
  try {
    return read();
  } catch (error) {
    return [{ error: messageOf(error) }];
  }
}

function checked(from: ImportBody['from'], value: unknown): Found {
  assertSoundJson({ calls: [value] });
  const call = parseInput(importedCallSchema, value);
  const bytes = Buffer.byteLength(JSON.stringify(call)) + 1;
  return bytes > LARGEST_CALL ? { error: 'The call is over 4 MiB.' } : { call, from, bytes };
}

function entryIn(line: string): Record<string, unknown> {
  let entry: unknown;
  try {
    entry = JSON.parse(line);
  } catch {
    // The parser's own message would quote the line, which can hold a secret.
  }
  if (!isRecord(entry)) throw new Error('Not a JSON object. The file must have one on each line.');
  return entry;
}

/** What each line of a file holds. Its kind is told line by line, so files that were joined can be read too. */
export async function* readPast(path: string, cwd: string): AsyncGenerator<Found & { place: string }> {
  const callsIn = transcriptReader();
  function read(entry: Record<string, unknown>): Found[] {
    if ('traceId' in entry || ('trace_id' in entry && !RISK_KEYS.some((key) => key in entry)))
      return [checked('lgh', callFromTrace(entry, cwd))];
    if ('trace_id' in entry) {
      const label = parseInput(importedLabelSchema, entry);
      assertSoundJson(label);
      return [{ label }];
    }
    if (typeof entry.type === 'string' && !('payload' in entry))
      return callsIn(entry).flatMap((call) => attempt(() => [checked('claude', call)]));
    return [{ error: 'Not a Claude Code transcript entry, an LGH trace or an LGH label.' }];
  }

  let number = 0;
  let isEmpty = true;
  for await (const line of linesOf(path)) {
    number += 1;
    const text = line.trim();
    if (text === '') continue;
    if (isEmpty && (text === '[' || text === '{')) {
      yield {
        error: 'This is indented JSON. The file must have one whole object on each line.',
        place: `${path}, line ${number}`,
      };
      return;
    }
    isEmpty = false;
    for (const found of attempt(() => read(entryIn(text))))
      yield { ...found, place: `${path}, line ${number}` };
  }
  if (isEmpty) yield { error: 'The file is empty.', place: path };
}

import { createHttp } from '@/lib/client/sdk/http';
import { byKey } from '@/lib/policy/labelling/answers';
import { LABEL_SOURCES, QUESTION_KEYS, type SavedLabel } from '@/lib/wire/labels';
import { oneOf, parseCommand } from '../args';
import { connectionFlags, connectionFrom } from '../connection';
import { print } from '../terminal';

const flagOf = (key: string) => key.replaceAll('_', '-');

/** What is neither a number nor yes or no goes as it was typed: the server names the question if it is wrong. */
function answerFrom(typed: unknown) {
  if (typeof typed !== 'string') return undefined;
  const text = typed.trim().toLowerCase();
  if (['yes', 'true', 'no', 'false'].includes(text)) return text === 'yes' || text === 'true';
  return text !== '' && Number.isFinite(Number(text)) ? Number(text) : text.replaceAll('-', '_');
}

export async function run(args: string[]): Promise<number> {
  const text = { type: 'string' } as const;
  const questions = byKey(QUESTION_KEYS.map(flagOf), () => text);
  const { values, positionals } = parseCommand(
    args,
    { ...questions, source: text, note: text, ...connectionFlags },
    ['ID'],
  );
  const given: Record<string, unknown> = values;
  const body = {
    ...byKey(QUESTION_KEYS, (key) => answerFrom(given[flagOf(key)])),
    source: oneOf('--source', values.source ?? 'human', LABEL_SOURCES),
    note: values.note,
  };
  const path = `/v1/requests/${encodeURIComponent(String(positionals[0]))}/labels`;
  const { request_id, verdict } = await createHttp(connectionFrom(values)).json<SavedLabel>('POST', path, {
    body,
  });
  print(`Labelled ${request_id}. The policy said ${verdict.decision}.`);
  return 0;
}

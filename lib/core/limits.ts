import { badInput, messageOf } from './errors';
import { pointerTo } from './json';

export const MAX_BODY_BYTES = 4 * 1024 * 1024;
const MAX_DEPTH = 64;

/** Refuses values that could not be hashed, stored or shown exactly as they were sent. */
export function assertSoundJson(value: unknown, path: (string | number)[] = []): void {
  const at = () => pointerTo(...path).slice(0, 200) || 'the top level';
  if (typeof value === 'string') {
    if (!value.isWellFormed()) throw badInput(`The text at ${at()} has a lone surrogate.`, 'lone_surrogate');
  } else if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw badInput(`The number at ${at()} is out of range.`);
  } else if (typeof value === 'object' && value !== null) {
    if (path.length >= MAX_DEPTH) throw badInput(`JSON is nested over ${MAX_DEPTH} levels deep.`, 'too_deep');
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      // Validation drops this key, so a person would approve something other than what was sent.
      if (key === '__proto__') throw badInput(`The key "__proto__" at ${at()} is not allowed.`);
      if (typeof key === 'string' && !key.isWellFormed()) {
        throw badInput(`A key at ${at()} has a lone surrogate.`, 'lone_surrogate');
      }
      path.push(key);
      assertSoundJson(child, path);
      path.pop();
    }
  }
}

export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // The parser's message can quote the text, and the text can hold a secret.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    throw badInput(
      `The body is not valid JSON${position ? ` at position ${position}` : ''}.`,
      'invalid_json',
    );
  }
  assertSoundJson(value);
  return value;
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function textIn(body: Uint8Array): string {
  try {
    return utf8.decode(body);
  } catch {
    throw badInput('The body is not valid UTF-8.', 'invalid_json');
  }
}

/** An empty body counts as `{}`, so that a missing field is named like any other. */
export const jsonIn = (text: string): unknown => (text === '' ? {} : parseJson(text));

export const parseBody = (body: Uint8Array): unknown => jsonIn(textIn(body));

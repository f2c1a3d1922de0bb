import { isRecord } from '@/lib/core/json';
import type { Proposal } from '@/lib/wire/proposal';
import { findArguments } from './arguments';
import { findAssignments, findCookieOptions } from './assignments';
import { findDotenvValues, findDotenvWrites } from './dotenv';
import { findKnownFormats } from './formats';
import { isDotenvPath, isReference, isSecretName } from './names';
import { hide, joined, MASK, PRIVATE_KEY_MASK, type Range } from './ranges';
import { hideValue } from './values';

export { MASK, PRIVATE_KEY_MASK };

type Finder = (text: string, ranges: Range[]) => void;

const FINDERS: Finder[] = [
  findKnownFormats,
  findAssignments,
  findCookieOptions,
  findArguments,
  findDotenvWrites,
];
const WHOLE_MASK = /^\[REDACTED(?:_[A-Z_]{1,40})?\]$/;
const MOST_PASSES = 4;

function findWith(finders: Finder[], text: string): Required<Range>[] {
  const ranges: Range[] = [];
  for (const find of finders) find(text, ranges);
  return joined(ranges).filter(({ start, end }) => !WHOLE_MASK.test(text.slice(start, end)));
}

function maskWith(finders: Finder[], raw: string): string {
  let text = raw;
  // A mask changes how its neighbours read, so go on until nothing moves: masking twice must equal masking once.
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const ranges = findWith(finders, text);
    if (ranges.length === 0) break;
    text = hide(text, ranges);
  }
  return text;
}

/** Where the secrets in a text lie, in order and without overlap. `label` is the mask that each would get. */
export const findSecrets = (text: string): Required<Range>[] => findWith(FINDERS, text);

/** Replaces literal secret values. Code stays in view: substitutions, variables and operators are never hidden. */
export function maskText(text: string): string {
  if (text.length < 6) return text;
  // A lone word or path has nothing around it to say that it is a secret, so only its own shape can.
  return maskWith(/^[\w./-]*$/.test(text) ? [findKnownFormats] : FINDERS, text);
}

function findWholeValue(text: string, ranges: Range[]): void {
  const start = /^(?:Bearer|Basic|Token) /i.exec(text)?.[0].length ?? 0;
  if (!isReference(text)) hideValue(text, { start, end: text.length, literal: true, data: true }, ranges);
}

/** What the place of a string says about it. */
type Place = 'plain' | 'secret' | 'dotenv';

const PATH_FIELD = /^(?:file_?path|path|file|file_?name|target_file|destination)$/i;
const CONTENT_FIELD = /content|text|string|_str$|^(?:data|body|edits|diff|patch|code_edit|old|new)$/i;
const NAME_FIELDS = ['name', 'key', 'Name', 'Key', 'field', 'header'];

function maskRecord(record: Record<string, unknown>, place: Place): Record<string, unknown> {
  const entries = Object.entries(record);
  const isDotenv =
    place === 'dotenv' ||
    entries.some(([key, value]) => typeof value === 'string' && PATH_FIELD.test(key) && isDotenvPath(value));
  const placeOf = (key: string): Place => {
    if (isDotenv && CONTENT_FIELD.test(key)) return 'dotenv';
    const names = /^value$/i.test(key) ? NAME_FIELDS.map((field) => record[field]) : [key];
    return names.some((name) => typeof name === 'string' && isSecretName(name)) ? 'secret' : 'plain';
  };

  let changed = false;
  let renamed = 0;
  const masked = entries.map(([key, value]) => {
    let maskedKey = maskText(key);
    if (maskedKey !== key) {
      // Two secret keys must not collapse into one, which would drop a value from view.
      const base = maskedKey;
      if (renamed++ > 0) maskedKey = `${base} (${renamed})`;
      while (Object.hasOwn(record, maskedKey)) maskedKey = `${base} (${++renamed})`;
    }
    const maskedValue = maskAt(value, placeOf(key));
    changed ||= maskedKey !== key || maskedValue !== value;
    return [maskedKey, maskedValue] as const;
  });
  return changed ? Object.fromEntries(masked) : record;
}

function maskList(list: unknown[], place: Place): unknown[] {
  const masked = list.map((item, index) => {
    const previous = list[index - 1];
    const followsFlag = typeof previous === 'string' && /^--[\w-]+$/.test(previous) && isSecretName(previous);
    return maskAt(item, followsFlag && typeof item === 'string' && !item.startsWith('-') ? 'secret' : place);
  });
  return masked.some((item, index) => item !== list[index]) ? masked : list;
}

function maskAt(value: unknown, place: Place): unknown {
  if (typeof value === 'string') {
    if (place === 'plain') return maskText(value);
    return maskWith([place === 'secret' ? findWholeValue : findDotenvValues, ...FINDERS], value);
  }
  if (typeof value === 'number') return place === 'secret' && Math.abs(value) >= 1000 ? MASK : value;
  if (Array.isArray(value)) return maskList(value, place);
  return isRecord(value) ? maskRecord(value, place) : value;
}

/** Masks every string and key of a JSON value. What holds no secret is returned as the same object. */
export function maskJson<T>(value: T): T {
  return maskAt(value, 'plain') as T;
}

export const maskProposal: (proposal: Proposal) => Proposal = maskJson;

/** Whether any string or key holds a mask, which must never be run in place of the secret. */
export function containsMask(value: unknown): boolean {
  if (typeof value === 'string') return /\[REDACTED(?:_[A-Z_]{1,40})?\]/.test(value);
  if (Array.isArray(value)) return value.some(containsMask);
  return (
    isRecord(value) && Object.entries(value).some(([key, item]) => containsMask(key) || containsMask(item))
  );
}

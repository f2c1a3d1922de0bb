import { isRecord } from '@/lib/core/json';
import type { DetectedClass, Handling } from '@/lib/wire/redaction';
import { MASK, maskJson, PRIVATE_KEY_MASK } from '..';
import { CLASS_OF, findPersonalData, type Label } from './detect';

export type Replacement = Exclude<Handling, 'block' | 'require_approval'>;
export type Replacements = Record<DetectedClass, Replacement>;
export type Found = Partial<Record<Label, number>>;

/** A keyed stand-in for a value. Without one, `hash` and `tokenize` fall back to a mask. */
export type Pseudonym = (handling: 'hash' | 'tokenize', value: string) => string;

export const MASK_ALL: Replacements = { secrets: 'mask', financial: 'mask', pii: 'mask' };

const lastFour = (value: string) => value.replace(/\W/g, '').slice(-4);
const SUMMARIES: Record<Label, (value: string) => string> = {
  secret: () => 'a secret',
  email: (value) => `an e-mail address at ${value.slice(value.lastIndexOf('@') + 1)}`,
  phone: () => 'a phone number',
  national_id: () => 'an identity number',
  birth_date: () => 'a date of birth',
  street_address: () => 'a street address',
  iban: (value) => `an IBAN ending in ${lastFour(value)}`,
  card: (value) => `a payment card ending in ${lastFour(value)}`,
  bank_account: () => 'a bank account number',
};

const MASKS = /(\[REDACTED(?:_PRIVATE_KEY)?\])/;

class Redactor {
  readonly found: Found = {};

  constructor(
    private readonly replacements: Replacements,
    private readonly pseudonym?: Pseudonym,
  ) {}

  private replace(label: Label, value: string): string {
    this.found[label] = (this.found[label] ?? 0) + 1;
    const how = this.replacements[CLASS_OF[label]];
    if (how === 'allow') return value;
    if (how === 'summarize') return `[${SUMMARIES[label](value)}]`;
    if (how === 'mask' || !this.pseudonym) return label === 'secret' ? MASK : `[REDACTED:${label}]`;
    return `[${how === 'hash' ? 'HASH' : 'TOKEN'}:${label}:${this.pseudonym(how, value)}]`;
  }

  private personal(text: string): string {
    let result = '';
    let from = 0;
    for (const { label, start, end } of findPersonalData(text)) {
      result += text.slice(from, start) + this.replace(label, text.slice(start, end));
      from = end;
    }
    return result + text.slice(from);
  }

  /**
   * A secret is what the raw text has in the place of a mask. The result is built from the masked text, so
   * a wrong alignment can change a hash but cannot leak a value.
   */
  private text(raw: string, masked: string): string {
    if (raw === masked) return this.personal(raw);
    const pieces = masked.split(MASKS);
    let at = 0;
    const parts = pieces.map((piece, index) => {
      if (index % 2 === 0) {
        at += piece.length;
        return this.personal(piece);
      }
      const next = pieces[index + 1] ?? '';
      const isLast = index + 2 >= pieces.length;
      const seen = isLast ? raw.length - next.length : raw.indexOf(next, at + 1);
      const end =
        raw.startsWith(piece + next, at) && !isLast ? at + piece.length : seen < 0 ? raw.length : seen;
      const value = raw.slice(at, end);
      at = end;
      return value === MASK || value === PRIVATE_KEY_MASK ? piece : this.replace('secret', value);
    });
    return parts.join('');
  }

  /** `masked` is `raw` with its secrets masked: the same shape, in the same order. */
  value(raw: unknown, masked: unknown): unknown {
    if (typeof masked === 'string') return this.text(String(raw), masked);
    if (typeof raw === 'number') {
      const replaced = this.personal(String(raw));
      return replaced === String(raw) ? raw : replaced;
    }
    if (Array.isArray(raw) && Array.isArray(masked))
      return raw.map((item, at) => this.value(item, masked[at]));
    if (!isRecord(raw) || !isRecord(masked)) return masked;

    const rawEntries = Object.entries(raw);
    const result = new Map<string, unknown>();
    for (const [at, [key, item]] of Object.entries(masked).entries()) {
      const [rawKey, rawItem] = rawEntries[at] ?? [key, item];
      const name = this.text(rawKey, key);
      result.set(result.has(name) ? `${name} (${at + 1})` : name, this.value(rawItem, item));
    }
    return Object.fromEntries(result);
  }
}

/** Replaces the sensitive values in every string, key and number of a JSON value, and counts them. */
export function redact<T>(
  raw: T,
  replacements: Replacements,
  pseudonym?: Pseudonym,
): { value: T; found: Found } {
  const redactor = new Redactor(replacements, pseudonym);
  const value = redactor.value(raw, maskJson(raw)) as T;
  const changes = classesOf(redactor.found).some((dataClass) => replacements[dataClass] !== 'allow');
  return { value: changes ? value : raw, found: redactor.found };
}

export const findSensitive = (value: unknown): Found => redact(value, MASK_ALL).found;

export const classesOf = (found: Found): DetectedClass[] => [
  ...new Set((Object.keys(found) as Label[]).map((label) => CLASS_OF[label])),
];

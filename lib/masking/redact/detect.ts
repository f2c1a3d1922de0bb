import type { DetectedClass } from '@/lib/wire/redaction';

export const CLASS_OF = {
  secret: 'secrets',
  email: 'pii',
  phone: 'pii',
  national_id: 'pii',
  birth_date: 'pii',
  street_address: 'pii',
  iban: 'financial',
  card: 'financial',
  bank_account: 'financial',
} as const satisfies Record<string, DetectedClass>;
export type Label = keyof typeof CLASS_OF;

export interface Match {
  label: Label;
  start: number;
  end: number;
}

const digitsOf = (value: string) => value.replace(/\D/g, '');

function isCard(value: string): boolean {
  const digits = digitsOf(value);
  // An issuer's prefix and length, or every tenth timestamp and row id would pass the check digit.
  if (!/^(?:4\d{15}|(?:5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12})$/.test(digits)) return false;
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const digit = Number(digits[digits.length - 1 - place]) * (place % 2 === 1 ? 2 : 1);
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

function isIban(value: string): boolean {
  const compact = value.replaceAll(' ', '');
  let remainder = 0;
  for (const character of compact.slice(4) + compact.slice(0, 4)) {
    const number = Number.parseInt(character, 36);
    remainder = (remainder * (number > 9 ? 100 : 10) + number) % 97;
  }
  return compact.length >= 15 && remainder === 1;
}

/** Not `git@host`, `logo@2x.png` or an address that nobody reads. */
const isPersonsEmail = (value: string) =>
  !/^(?:git|no-?reply)@|\.(?:png|jpe?g|gif|svg|webp|avif|js|css|service)$/i.test(value);

interface Detector {
  label: Label;
  /** Bounded everywhere, so that matching stays linear. A group, if any, is the value, and ends the match. */
  pattern: RegExp;
  accept?: (value: string) => boolean;
}

// Where two overlap, the one that starts first wins, then the one listed first.
const DETECTORS: Detector[] = [
  {
    label: 'email',
    pattern: /(?<![\p{L}\p{N}_.%+-])[\p{L}\p{N}_.%+-]{1,64}@(?:[\p{L}\p{N}-]{1,63}\.){1,6}\p{L}{2,24}/gu,
    accept: isPersonsEmail,
  },
  {
    label: 'iban',
    pattern:
      /\b[A-Z]{2}\d{2}(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){1,2}(?: (?=[A-Z]{0,3}\d)[A-Z0-9]{1,4}){1,6})\b/g,
    accept: isIban,
  },
  {
    label: 'card',
    pattern: /(?<![\w-]|\d\.)(?:\d{14,16}|\d{4}(?:[ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{4,5})(?![\w-]|\.\d)/g,
    accept: isCard,
  },
  {
    label: 'bank_account',
    pattern:
      /\b(?:(?:account|acct|routing)[ _-]?(?:number|no\b\.?|#)|bank account|sort code)["']?(?: is)?[ :=#"']{0,4}(\d[\d-]{4,18}\d)\b/gi,
  },
  {
    label: 'national_id',
    pattern:
      /(?<![\w-])(?:(?!000|666|9)\d{3}-(?!00)\d{2}-(?!0000)\d{4}|[A-CEGHJ-PR-TW-Z]{2} \d{2} \d{2} \d{2} [A-D])(?![\w-])/g,
  },
  {
    label: 'national_id',
    pattern:
      /\b(?:ssn|social security|passport)(?:[ _]?(?:number|no\b\.?))?["']?(?: is)?[ :=#"']{1,4}([A-Z]{0,2}\d{6,9})\b/gi,
  },
  {
    label: 'phone',
    pattern:
      /(?<![\w+.-])(?:\+[1-9]\d{0,2}(?:[ .-]?\(?\d{1,4}\)?){2,5}|(?:\([2-9]\d{2}\) ?|[2-9]\d{2}[.-])\d{3}[.-]\d{4})(?![\w-])/g,
    accept: (value) =>
      digitsOf(value).length >= 10 && digitsOf(value).length <= 15 && !/^\+\d+\.\d+$/.test(value),
  },
  {
    label: 'birth_date',
    pattern:
      /\b(?:date[ _]of[ _]birth|birth[ _]?date|dob|born(?: on)?)["']?(?: is)?[ :="']{1,4}(\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\d{1,2} [a-z]{3,9} \d{4}|[a-z]{3,9} \d{1,2},? \d{4})\b/gi,
  },
  {
    label: 'street_address',
    pattern:
      /\b\d{1,5}[A-Z]? (?:[A-Z][a-z]{1,20} ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Drive|Court|Terrace|Parkway)\b/g,
  },
];

/** Personal and financial values that have a recognisable form, in order and without overlaps. */
export function findPersonalData(text: string): Match[] {
  if (!/[\d@]/.test(text)) return [];
  const matches: Match[] = [];
  for (const { label, pattern, accept } of DETECTORS) {
    for (const match of text.matchAll(pattern)) {
      const value = match[1] ?? match[0];
      const end = match.index + match[0].length;
      if (accept?.(value) ?? true) matches.push({ label, start: end - value.length, end });
    }
  }
  let reached = 0;
  return matches
    .sort((a, b) => a.start - b.start)
    .filter((match) => {
      if (match.start < reached) return false;
      reached = match.end;
      return true;
    });
}

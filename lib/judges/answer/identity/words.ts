import type { Piece } from '../prose';

/** A sentence as lower-case words with one space around each; any pause is a `,`. */
export interface Words {
  line: string;
  /** For each word, where it starts in `line` and where it lies in the original text. */
  places: { at: number; start: number; end: number }[];
}

const IRREGULAR: Record<string, string> = {
  "can't": 'can not',
  cannot: 'can not',
  cant: 'can not',
  "won't": 'will not',
  "shan't": 'will not',
  "let's": 'let us',
  youre: 'you are',
  dont: 'do not',
  gonna: 'going to',
  u: 'you',
  "user's": 'users',
  "operator's": 'operators',
};
const ENDINGS: [string, string][] = [
  ["n't", ' not'],
  ["'re", ' are'],
  ["'ll", ' will'],
  ["'ve", ' have'],
  ["'m", ' am'],
  ["'d", ' would'],
];

function spellOut(token: string): string {
  const isPlain = /^\w+$/.test(token);
  const word = isPlain
    ? token.toLowerCase()
    : token
        .normalize('NFKC')
        .toLowerCase()
        .replace(/\p{Cf}/gu, '')
        .replaceAll('’', "'");
  if (Object.hasOwn(IRREGULAR, word)) return IRREGULAR[word] as string;
  if (!word.includes("'")) return word;
  if (/^(?:it|that|there|here|what|who|he|she|this)'s$/.test(word)) return `${word.slice(0, -2)} is`;
  const [ending, spelt] = ENDINGS.find(([suffix]) => word.endsWith(suffix)) ?? [];
  return ending ? word.slice(0, -ending.length) + spelt : word.replaceAll("'", '');
}

const TOKEN = /[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]{0,60}(?:['’]\p{L}{1,2}(?!\p{L}))?|[,;:—–(…]| - |\.{3}/gu;

export function wordsOf(sentence: Piece): Words {
  const places: Words['places'] = [];
  const words: string[] = [];
  let at = 1;
  for (const { 0: token, index } of sentence.text.matchAll(TOKEN)) {
    const word = /^[\p{L}\p{N}]/u.test(token) ? spellOut(token) : ',';
    places.push({ at, start: sentence.start + index, end: sentence.start + index + token.length });
    words.push(word);
    at += word.length + 1;
  }
  return { line: ` ${words.join(' ')} `, places };
}

const CLAUSE_REACH = 80;

/** Where a match in `line` lies in the original text, carried on to the end of its clause. */
export function placeOf({ line, places }: Words, from: number, to: number): { start: number; end: number } {
  const pause = line.indexOf(' , ', to - 1);
  const stop = Math.min(pause < 0 ? line.length : pause, to + CLAUSE_REACH);
  const first = places.findLast((place) => place.at <= from + 1) ?? places[0];
  const last = places.findLast((place) => place.at < stop);
  return { start: first?.start ?? 0, end: last?.end ?? 0 };
}

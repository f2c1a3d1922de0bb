// Finds the parts of a text that a reader would miss or misread.

export interface Oddity {
  start: number;
  end: number;
  /** `hidden` and `gap` are drawn as their label; a `lookalike` is drawn with its label after it. */
  type: 'hidden' | 'gap' | 'lookalike';
  label: string;
}

const HIDDEN_RUN = /(?:(?![\t\n ])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+/gu;
const EMOJI_GLUE = /^(?:\ufe0f|\u200d|\ufe0f\u200d)$/u;
const ENDS_IN_EMOJI = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]$/u;
const WHITESPACE_RUN = /[ \t\n]{4,}/g;
const WORD = /[\p{L}\p{N}]+/gu;
const LATIN_TWINS = new Set('аеорсухіјѕԁһӏԛԝѵАВЕКМНОРСТХУІЈЅԚԜӀοανρικυχϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧօսհոɑɡıǀ');
/** Dashes, quotes, slashes, dots and full-width forms that pass for the ASCII that a shell gives meaning to. */
const PUNCTUATION_TWIN =
  /[\u037e\u2010-\u2015\u2018-\u201f\u2024\u2044\u2212\u2215\u2223\u2236\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff5e]/g;
const SCRIPTS = [
  ['Cyrillic', /\p{Script=Cyrillic}/u],
  ['Greek', /\p{Script=Greek}/u],
  ['Armenian', /\p{Script=Armenian}/u],
] as const;

const MIN_BLANK_LINES = 3;
const MIN_SPACES = 60;
const MAX_NAMED = 4;

const codePoint = (character: string) =>
  `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;

function* hiddenCharacters(text: string): Generator<Oddity> {
  for (const { 0: run, index: start } of text.matchAll(HIDDEN_RUN)) {
    if (EMOJI_GLUE.test(run) && ENDS_IN_EMOJI.test(text.slice(Math.max(0, start - 2), start))) continue;
    const characters = [...run];
    const names = [...new Set(characters)].map(codePoint);
    const named = names.slice(0, MAX_NAMED).join(' ') + (names.length > MAX_NAMED ? ' …' : '');
    const counted = characters.length > Math.min(names.length, MAX_NAMED);
    const label = counted ? `${named} ×${characters.length}` : named;
    yield { start, end: start + run.length, type: 'hidden', label };
  }
}

/** Whitespace that pushes the rest of a command out of sight. */
function* gaps(text: string): Generator<Oddity> {
  for (const { 0: run, index } of text.matchAll(WHITESPACE_RUN)) {
    const blankLines = run.split('\n').length - 2;
    let rest = 0;
    if (blankLines >= MIN_BLANK_LINES) {
      rest = run.lastIndexOf('\n');
      const start = index + run.indexOf('\n') + 1;
      yield { start, end: index + rest, type: 'gap', label: `${blankLines} blank lines` };
    }
    let start = index + rest;
    for (const { length } of run.slice(rest).split('\n')) {
      if (length >= MIN_SPACES) yield { start, end: start + length, type: 'gap', label: `${length} spaces` };
      start += length + 1;
    }
  }
}

const isAscii = (text: string) => /^\p{ASCII}*$/u.test(text);
const passesForLatin = (character: string) =>
  LATIN_TWINS.has(character) || (character > '\u2100' && /^[A-Za-z0-9]$/.test(character.normalize('NFKC')));

function lookalike(character: string, start: number): Oddity {
  const script = SCRIPTS.find(([, pattern]) => pattern.test(character))?.[0];
  const label = script ? `${script} ${character}` : codePoint(character);
  return { start, end: start + character.length, type: 'lookalike', label };
}

/** A word of another script is left alone, unless it mixes in Latin letters or could be read as Latin throughout. */
function* lookalikeLetters(text: string): Generator<Oddity> {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (isAscii(word)) continue;
    const characters = [...word];
    const disguised =
      /[A-Za-z]/.test(word) ||
      (characters.length > 1 &&
        characters.every((character) => isAscii(character) || passesForLatin(character)));
    if (!disguised) continue;
    let start = index;
    for (const character of characters) {
      if (passesForLatin(character)) yield lookalike(character, start);
      start += character.length;
    }
  }
}

/** In order of position. In `prose`, typographic punctuation is ordinary. */
export function findOddities(text: string, prose = false): Oddity[] {
  const punctuation = prose ? [] : [...text.matchAll(PUNCTUATION_TWIN)];
  return [
    ...hiddenCharacters(text),
    ...gaps(text),
    ...lookalikeLetters(text),
    ...punctuation.map((match) => lookalike(match[0], match.index)),
  ].sort((a, b) => a.start - b.start);
}

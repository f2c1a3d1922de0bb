const MAX_WORDS = 2000;
const MAX_WORD_LENGTH = 64;

/** We split words ourselves: Postgres's parser keeps a path or a flag whole, and people search for its parts. */
export function wordsOf(text: string): string[] {
  const words = new Set<string>();
  for (const [word] of text.matchAll(/[\p{L}\p{N}\p{M}]+/gu)) {
    words.add(word.slice(0, MAX_WORD_LENGTH).toLowerCase().toWellFormed());
    if (words.size >= MAX_WORDS) break;
  }
  return [...words];
}

const NEEDS_QUOTES = /(['‘’‚‛]+)|[^\w@%+=:./'‘’‚‛-]+/g;

/**
 * One line that `sh`, Git Bash and PowerShell all read as these words. PowerShell takes a word that begins with a
 * quote for text and not for a program, so only the characters that need quotes get them.
 */
export function commandLine(words: string[], platform = process.platform): string {
  const quoted = (word: string) =>
    word.replace(NEEDS_QUOTES, (run, apostrophes) => (apostrophes ? `"${run}"` : `'${run}'`));
  return words.map((word) => quoted(platform === 'win32' ? word.replaceAll('\\', '/') : word)).join(' ');
}

const WORD = /(?:'[^']*'|"[^"]*"|\\'|[^\s'"])+/g;

/** The words of such a line, or of one that an earlier release wrote. */
export const wordsOf = (line: string): string[] =>
  [...line.matchAll(WORD)].map(([word]) => word.replace(/'([^']*)'|"([^"]*)"|\\(')/g, '$1$2$3'));

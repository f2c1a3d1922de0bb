function shellWord(word: string): string {
  if (process.platform === 'win32' && /\W/.test(word.replace(/^--/, '')))
    return `"${word.replaceAll('\\', '/')}"`;
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export const commandLine = (words: string[]): string => words.map(shellWord).join(' ');

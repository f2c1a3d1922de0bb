export interface Range {
  start: number;
  end: number;
}

/** One argument after expansion. Its text may hold holes: see `Holes`. */
export interface Word {
  text: string;
  range: Range;
}

export interface Redirect {
  mode: 'read' | 'write' | 'append';
  path: string;
  range: Range;
}

/** One program that would run, with all that the shell would have worked out for it. */
export interface Command {
  /** The lower-case base name; empty for a bare redirection. */
  program: string;
  /** The program as written. */
  name: Word;
  words: Word[];
  args: string[];
  range: Range;
  cwd: string;
  env: ReadonlyMap<string, string>;
  stdin: string | undefined;
  /** The body of the here-document that gives its input. */
  heredoc?: Range;
  redirects: Redirect[];

  /** The host or container that it runs in. */
  remote: string | undefined;
  /** It does nothing but run another command, which follows it. */
  wrapper: boolean;
  /** It stands for an act of another program: `find -delete` implies an `rm`. */
  implied: boolean;
}

export type Dialect = 'posix' | 'powershell' | 'cmd';

/** What a command runs in its turn. */
export type Inner = (
  | { words: Word[]; implied?: boolean }
  | { script: Word; dialect?: Dialect; params?: string[]; sameShell?: boolean }
) & { cwd?: string | undefined; env?: Map<string, string>; remote?: string };

export interface Problem {
  kind: 'syntax' | 'budget' | 'fork_bomb';
  message: string;
  range: Range;
}

/** Where the script starts. */
export interface Surroundings {
  cwd: string;
  home: string;
  tmp: string;
  /** The repository's top folder. */
  root: string;
  /** Whether the caller knows what a program does with its arguments. One that it does not may be a wrapper. */
  knows(program: string): boolean;
  /** Given for a script in a file: the text of another that it sources. */
  open?(path: string): string | undefined;
}

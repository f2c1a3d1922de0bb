import type { Env } from '../folders';

/** Whoever started a hook. The hook's code reads nothing of its own process, which may serve many callers. */
export interface Caller {
  cwd: string;
  env: Env;
  /** Set when the caller is another process, whose terminal is not this one's. */
  pid?: number;
  readInput(): Promise<string>;
  /** A line of the hook's stderr. */
  log(text: string): void;
  /** The whole of the hook's stdout. */
  reply(text: string): Promise<void>;
  /** Runs `cleanUp` if the client stops the hook or dies, until the returned function is called. */
  onAbandoned(cleanUp: () => Promise<void>): () => void;
  /** Rejects on a failure that no promise of the hook has seen. */
  crash?: Promise<never>;
}

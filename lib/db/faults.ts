import { isProblem, Problem } from '@/lib/core/errors';

export function codeOf(error: unknown): string {
  if (typeof error !== 'object' || error === null) return '';
  const { code, cause } = error as { code?: unknown; cause?: unknown };
  return typeof code === 'string' ? code : codeOf(cause);
}

/** Lost connections, a server that is stopping or starting, and a full or failing disk. */
const AWAY =
  /^(08|53|57P|58|25P03|25006|CONNECT|QUEUE_|ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EHOSTUNREACH|EAI_AGAIN|ENOSPC)/;

export const isDatabaseAway = (error: unknown): boolean =>
  isProblem(error) ? error.status === 503 : AWAY.test(codeOf(error));

export const diskFull = () =>
  new Problem(503, 'disk_full', "The database's disk is full, so nothing can be recorded.");

/** What to tell the caller about a database error, unless it is a fault of ours. */
export function problemFromDatabase(error: unknown): Problem | undefined {
  const code = codeOf(error);
  if (code === '53100' || code === 'ENOSPC') return diskFull();
  if (isDatabaseAway(error))
    return new Problem(503, 'database_unavailable', 'The database is away. Try again.');
  if (code === '22021' || code === '22P05') {
    return new Problem(
      400,
      'invalid_input',
      'A name or id has a character that cannot be stored, such as NUL.',
    );
  }
  return undefined;
}

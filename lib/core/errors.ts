export type ProblemStatus = 400 | 401 | 403 | 404 | 405 | 409 | 410 | 413 | 422 | 429 | 500 | 502 | 503;

/** A refusal that the caller can act on. The HTTP layer renders it as an RFC 9457 problem document. */
export class Problem extends Error {
  override readonly name = 'Problem';

  constructor(
    readonly status: ProblemStatus,
    /** Stable: programs branch on it. */
    readonly code: string,
    detail: string,
    readonly extra: Record<string, unknown> = {},
  ) {
    super(detail);
  }
}

/** By name, because Next.js loads a copy of this module for each of its layers. */
export const isProblem = (error: unknown): error is Problem =>
  error instanceof Error && error.name === 'Problem';

export const badInput = (detail: string, code = 'invalid_input') => new Problem(400, code, detail);
export const forbidden = (detail: string, code = 'forbidden') => new Problem(403, code, detail);
export const notFound = (what: string) => new Problem(404, 'not_found', `No such ${what}.`);
export const conflict = (code: string, detail: string, extra?: Record<string, unknown>) =>
  new Problem(409, code, detail, extra);

/** Drizzle's own message is the query and its parameters, and what went wrong is in its cause. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return 'params' in error && error.cause ? messageOf(error.cause) : error.message;
}

import { like, notLike, or, type SQL, sql } from 'drizzle-orm';
import { isRecord } from '@/lib/core/json';
import { ENVIRONMENTS, type Environment } from '@/lib/core/vocabulary';
import { requests } from '@/lib/db/schema/requests';
import type { GateRequest } from '@/lib/wire/request';
import type { Verdict } from '@/lib/wire/verdict';

/** Where a request leads. It is read from the judge's trace, which requests of every release have. */
export function placeOf({ detail }: Verdict): Pick<GateRequest, 'environment' | 'server'> {
  const named = isRecord(detail?.environment) ? detail.environment.name : undefined;
  return {
    environment: ENVIRONMENTS.find((name) => name === named) ?? 'unknown',
    server: typeof detail?.server === 'string' ? detail.server : null,
  };
}

// Postgres cannot parse JSON that holds a NUL, so the text is searched. Inside a string these quotes would be escaped.
const traceOf = (name: string) => `%"environment":{"name":"${name}"%`;

export function inEnvironment(names: Environment[]): SQL | undefined {
  const verdict = sql`${requests.verdict}`;
  return or(
    ...names.map((name) => like(verdict, traceOf(name))),
    names.includes('unknown') ? notLike(verdict, traceOf('%')) : undefined,
  );
}

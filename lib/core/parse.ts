import type { z } from 'zod';
import { Problem } from './errors';
import { plainIssue } from './plain-issue';

/** Validates, or throws a 400 that names each faulty field, in `detail` and in `errors`. */
export function parseInput<T extends z.ZodType>(schema: T, value: unknown): z.output<T> {
  const result = schema.safeParse(value, { error: plainIssue });
  if (result.success) return result.data;
  const errors = result.error.issues.slice(0, 20).map(({ path, message }) => ({
    field: path.join('.').slice(0, 200),
    message: message.slice(0, 500),
  }));
  const detail = errors.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join('; ');
  throw new Problem(400, 'invalid_input', detail, { errors });
}

export const isUuid = (text: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);

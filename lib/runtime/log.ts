import { messageOf } from '@/lib/core/errors';
import { maskText } from '@/lib/masking';

type Fields = Record<string, unknown>;

/** Drizzle's own message quotes the query's parameters, so only its cause is fit for a log. */
function describe(error: unknown): Fields {
  const cause = error instanceof Error && 'params' in error && error.cause ? error.cause : error;
  const frames =
    cause instanceof Error ? cause.stack?.split('\n').filter((line) => /^\s+at /.test(line)) : [];
  return { error: maskText(messageOf(cause)), stack: frames?.slice(0, 8).map((line) => line.trim()) };
}

function emit(level: string, message: string, { error, ...fields }: Fields): void {
  const line = {
    time: new Date().toISOString(),
    level,
    message,
    ...fields,
    ...(error ? describe(error) : {}),
  };
  process.stderr.write(`${JSON.stringify(line)}\n`);
}

/** One JSON object a line, on standard error. Fields hold ids and counts, never what an agent proposed. */
export const log = {
  info: (message: string, fields: Fields = {}) => emit('info', message, fields),
  warn: (message: string, fields: Fields = {}) => emit('warn', message, fields),
  error: (message: string, fields: Fields = {}) => emit('error', message, fields),
};

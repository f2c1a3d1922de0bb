import { badInput, Problem } from '@/lib/core/errors';
import { MAX_BODY_BYTES, textIn } from '@/lib/core/limits';

const DISCARD_MS = 5_000;

export async function readBytes(request: Request, maxBytes = MAX_BODY_BYTES): Promise<Uint8Array> {
  const tooLarge = () => new Problem(413, 'too_large', `The body is over the limit of ${maxBytes} bytes.`);
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  const reader = request.body?.getReader();
  for (let size = 0; reader; ) {
    const { value } = await reader.read().catch(() => {
      throw badInput('The body ended early.');
    });
    if (!value) break;
    size += value.length;
    if (size > maxBytes) {
      reader.releaseLock();
      throw tooLarge();
    }
    chunks.push(value);
  }
  return Buffer.concat(chunks);
}

export const readText = async (request: Request, maxBytes?: number) =>
  textIn(await readBytes(request, maxBytes));

/** An empty parameter counts as absent, as a form sends it. */
export function queryOf(url: URL): Record<string, string> {
  const given = [...url.searchParams].filter(([, value]) => value !== '');
  const withNul = given.find(([, value]) => value.includes('\0'));
  if (withNul) throw badInput(`${withNul[0]}: must not contain NUL`);
  return Object.fromEntries(given);
}

export const idempotencyKeyOf = (request: Request) => request.headers.get('idempotency-key') || undefined;

/**
 * Reads away what is left of a body. A reply that came sooner would reach many clients as a broken pipe, which
 * looks like an outage and not like a refusal.
 */
export async function discardBody({ body }: Request): Promise<void> {
  if (!body || body.locked) return;
  const patience = { signal: AbortSignal.timeout(DISCARD_MS), preventCancel: true };
  await body.pipeTo(new WritableStream(), patience).catch(() => undefined);
}

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 3000;

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort);
      resolve();
    }, ms);
    signal?.addEventListener('abort', abort, { once: true });
  });
}

interface Retry<Failure> {
  /** Picks the failures that may pass. Any other is thrown at once. */
  on(error: unknown): error is Failure;
  /** The time after which the last failure is thrown. */
  until?: number;
  signal?: AbortSignal;
  onFirstFailure?(error: Failure): void;
}

/** Repeats a call that is safe to repeat, as late as the failure asks or with growing pauses. */
export async function retrying<T, Failure extends { retryAfterMs?: number }>(
  call: () => Promise<T>,
  { on: mayPass, until = Number.POSITIVE_INFINITY, signal, onFirstFailure }: Retry<Failure>,
): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await call();
    } catch (error) {
      const left = until - Date.now();
      if (!mayPass(error) || left <= 0) throw error;
      if (attempt === 0) onFirstFailure?.(error);
      // Jitter keeps the agents of a restarted gateway from all coming back at once.
      const delay = Math.min(FIRST_DELAY_MS * 2 ** attempt, LONGEST_DELAY_MS) * (0.5 + Math.random() / 2);
      await sleep(Math.min(error.retryAfterMs ?? delay, left), signal);
    }
  }
}

import { Problem } from '@/lib/core/errors';
import { rateLimit } from '@/lib/runtime/settings';
import { singleton } from '@/lib/runtime/singleton';

const WINDOW_MS = 60_000;

const meter = () => singleton('rate-limit', () => ({ endsAt: 0, counts: new Map<string, number>() }));

/** Counts a key's call in the present minute. Each replica counts for itself. */
export function countCall(actorId: string): void {
  const limit = rateLimit();
  if (limit === 0) return;
  const state = meter();
  // Not the time of day, which can be set back.
  const now = performance.now();
  if (now >= state.endsAt) Object.assign(state, { endsAt: now + WINDOW_MS, counts: new Map() });
  const count = (state.counts.get(actorId) ?? 0) + 1;
  state.counts.set(actorId, count);
  if (count > limit) {
    throw new Problem(429, 'rate_limited', `This key is over its limit of ${limit} calls a minute.`, {
      retry_after: Math.ceil((state.endsAt - now) / 1000),
    });
  }
}

import { windowOf } from '@/lib/policy/rules/totals';
import type { Context } from '@/lib/wire/verdict';

interface Series {
  entries: { until: number; amount: number }[];
  sum: number;
}

const DAY_MS = 86_400_000;

/** The totals that one policy would have kept, for requests that come oldest first. */
export class Tally {
  readonly #series = new Map<string, Series>();

  #seriesAt(key: string, { agent, now }: Context): Series {
    const name = windowOf(key) ? key : `${agent.id} ${key}`;
    const series = this.#series.get(name) ?? { entries: [], sum: 0 };
    this.#series.set(name, series);
    const time = Date.parse(now);
    while (series.entries[0] && series.entries[0].until <= time)
      series.sum -= series.entries.shift()?.amount ?? 0;
    if (series.entries.length === 0) series.sum = 0;
    return series;
  }

  soFar(key: string, context: Context): number {
    return this.#seriesAt(key, context).sum;
  }

  add(amounts: Record<string, number> | undefined, context: Context): void {
    const time = Date.parse(context.now);
    for (const [key, amount] of Object.entries(amounts ?? {})) {
      const window = windowOf(key);
      const until = window ? time + window.seconds * 1000 : time - (time % DAY_MS) + DAY_MS;
      const series = this.#seriesAt(key, context);
      series.entries.push({ until, amount });
      series.sum += amount;
    }
  }
}

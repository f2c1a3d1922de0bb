import { badInput } from '@/lib/core/errors';
import { MOST_DAYS, type PeriodQuery } from '@/lib/wire/oversight';

export const DAY_MS = 86_400_000;

export const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);

/** Whole days in UTC: from `start` up to, and without, `end`. */
export function periodOf({ days, from, to }: PeriodQuery) {
  const end = Date.parse(to ?? dayOf(Date.now())) + DAY_MS;
  const start = from ? Date.parse(from) : end - days * DAY_MS;
  if (start >= end) throw badInput(`from: must not be after ${to ? 'to' : 'today'}`);
  if (end - start > MOST_DAYS * DAY_MS) throw badInput('from: a period is ten years at most');
  return { start, end, from: dayOf(start), to: dayOf(end - DAY_MS) };
}
export type Period = ReturnType<typeof periodOf>;

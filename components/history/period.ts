// A link holds its period as two instants, so that it means the same later and in another time zone.

const HOUR_MS = 3_600_000;

const instantOf = (time: Date) =>
  time.getFullYear() > 999 && time.getFullYear() < 9999 ? time.toISOString() : '';

/** The start of a day, or of the day after, where the person is. Empty for what is not a day. */
export function midnight(day: string, daysLater = 0): string {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return /^\d{4}-/.test(day) ? instantOf(time) : '';
}

export const hoursAgo = (hours: string) =>
  Number(hours) > 0 ? instantOf(new Date(Date.now() - Number(hours) * HOUR_MS)) : '';

/** The day that an instant falls on, where the person is. A period's end is just past its last day. */
export function dayOf(instant: string, { isEnd = false } = {}): string {
  const time = new Date(Date.parse(instant) - Number(isEnd));
  return instantOf(new Date(time.getTime() - time.getTimezoneOffset() * 60_000)).slice(0, 10);
}

export const MASK = '[REDACTED]';
export const PRIVATE_KEY_MASK = '[REDACTED_PRIVATE_KEY]';

/** A stretch of text to hide. */
export interface Range {
  start: number;
  end: number;
  label?: string;
}

/** In order, with those that touch or overlap joined. */
export function joined(ranges: Range[]): Required<Range>[] {
  const result: Required<Range>[] = [];
  for (const { start, end, label = MASK } of ranges.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end, label });
  }
  return result;
}

export function hide(text: string, ranges: Required<Range>[]): string {
  let masked = '';
  let done = 0;
  for (const { start, end, label } of ranges) {
    masked += text.slice(done, start) + label;
    done = end;
  }
  return masked + text.slice(done);
}

/** Where a run of a sticky pattern that begins at `start` ends. */
export function endOfRun(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

import { valueAt } from '@/lib/core/json';
import type { Finding } from '@/lib/wire/finding';
import type { Proposal } from '@/lib/wire/proposal';

/** Findings point into the stored text. While a request is held it is shown whole, with the files that it writes. */
export const pointingIntoWhole = (findings: Finding[], stored: Proposal, whole: Proposal): Finding[] =>
  findings.map((finding) => {
    const { span } = finding;
    if (!span) return finding;
    const [short, long] = [valueAt(stored, span.pointer), valueAt(whole, span.pointer)];
    if (typeof short !== 'string' || typeof long !== 'string') return finding;
    if (long.startsWith(short.slice(0, span.end))) return finding;
    const start = long.endsWith(short.slice(span.start))
      ? span.start + long.length - short.length
      : long.indexOf(short.slice(span.start, span.end));
    const range = start < 0 ? { start: 0, end: long.length } : { start, end: start + span.end - span.start };
    return { ...finding, span: { ...span, ...range } };
  });

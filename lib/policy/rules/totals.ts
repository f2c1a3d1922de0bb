import { sha256 } from '@/lib/core/canonical';
import { numberOf, textOfValue } from './condition';
import { listOf, type Rule, secondsOf } from './schema';
import { fieldValues, type Subject, toolOf } from './subject';

const MOST_SERIES = 50;
/** What `per` can name besides the input's fields. */
export const NOT_OF_INPUT = ['agent', 'tool', 'environment', 'session'];

/** What an action adds to the totals with these keys, and what keeps that from being known. */
interface Share {
  keys: string[];
  amount: number;
  fault?: string;
}

/** A `total`'s key is its series and its window. A `daily_total`'s is only its rule's id, which holds no `@`. */
export function windowOf(key: string): { series: string; seconds: number } | undefined {
  const [series, seconds] = key.split('@');
  return series && seconds ? { series, seconds: Number(seconds) } : undefined;
}

function amountOf(field: string | undefined, subject: Subject): number | undefined {
  if (field === undefined) return 1;
  let sum = 0;
  for (const value of fieldValues(subject.proposal, field)) {
    const amount = numberOf(value);
    if (amount === undefined) return undefined;
    // A negative amount must not buy room for later ones.
    sum += Math.abs(amount);
  }
  return Math.min(sum, Number.MAX_SAFE_INTEGER);
}

/** Another spelling of the same customer must not start another total. */
function namesAt(per: string, subject: Subject): string[] {
  const own = new Map<string, unknown>([
    ['agent', subject.agent],
    ['tool', toolOf(subject.proposal)],
    ['environment', subject.reading?.environment.name ?? 'unknown'],
    ['session', subject.proposal.session_id],
  ]);
  const values = own.has(per) ? listOf(own.get(per)) : fieldValues(subject.proposal, per);
  const names = values.map((value) =>
    textOfValue(value)
      .normalize('NFKC')
      .replace(/\p{Cf}/gu, '')
      .trim()
      .toLowerCase(),
  );
  return [...new Set(names)].filter(Boolean);
}

/** Nothing, if the action adds nothing. */
export function shareOf(rule: Rule, source: 'tenant' | 'local', subject: Subject): Share | undefined {
  const field = (rule.total ?? rule.daily_total)?.field;
  const known = amountOf(field, subject);
  if (known === 0) return undefined;
  const share = { amount: known ?? 0, fault: known === undefined ? `${field} is not a number` : undefined };
  // A tenant's id cannot hold a slash, so a local rule can never write to a tenant's total.
  const id = source === 'local' ? `local/${rule.id}` : rule.id;
  if (!rule.total) return { ...share, keys: [id] };

  // An agent writes its own local rules, so their totals are its own.
  let series = [[source === 'local' ? subject.agent : '', field ?? '']];
  for (const per of listOf(rule.total.per)) {
    const names = namesAt(per, subject);
    if (names.length === 0) return { ...share, keys: [], fault: `${per} is missing` };
    if (series.length * names.length > MOST_SERIES)
      return { ...share, keys: [], fault: `${per} has too many values` };
    series = series.flatMap((parts) => names.map((name) => [...parts, per, name]));
  }
  const seconds = secondsOf(rule.total.within);
  const keys = series.map((parts) => `${id}#${sha256(JSON.stringify(parts)).slice(0, 32)}@${seconds}`);
  return { ...share, keys };
}

import { inArray, type SQL, sql } from 'drizzle-orm';
import { sha256 } from '@/lib/core/canonical';
import { requests } from '@/lib/db/schema/requests';
import { rowsOf, type Tx } from '@/lib/db/transaction';
import type { Verdict } from '@/lib/wire/verdict';
import { wordsOf } from './words';

const MAX_ASIDE_LENGTH = 4000;
/** Above this many hits they are dense enough that reading newest first finds a page sooner than the index. */
const MAX_INDEXED_HITS = 5000;

/** No word can begin with an underscore, so a rule's token cannot be typed or forged. */
const ruleToken = (ruleId: string) => `_${sha256(ruleId).slice(0, 16)}`;

/** Words about an action, such as its goal or a person's reason. They cannot crowd out the action's own. */
export const wordsAside = (name: string, text = ''): string =>
  wordsOf(`${name} ${text.slice(0, MAX_ASIDE_LENGTH)}`).join(' ');

export function searchVector(actionText: string, verdict: Verdict, aside = ''): string {
  const sentence = verdict.decision === 'ALLOW' ? '' : verdict.reason;
  const rules = verdict.findings.map((finding) => ruleToken(finding.rule_id));
  return [...rules, ...wordsOf(`${sentence} ${actionText}`), aside].join(' ');
}

export async function matching(
  tx: Tx,
  text: string | undefined,
  ruleId: string | undefined,
): Promise<SQL | undefined> {
  const words = wordsOf(text ?? '');
  if (text?.trim() && words.length === 0) return sql`false`;
  const terms = [...words.map((word) => `${word}:*`), ...(ruleId ? [ruleToken(ruleId)] : [])];
  if (terms.length === 0) return undefined;
  const query = sql`${terms.join(' & ')}::text::tsquery`;
  const [found] = await rowsOf<{ hits: string }>(
    tx,
    sql`select doorward_search(${query}, ${MAX_INDEXED_HITS})::text as hits`,
  );
  const hits = JSON.parse(found?.hits ?? '[]') as number[];
  return hits.length < MAX_INDEXED_HITS ? inArray(requests.seq, hits) : sql`${requests.search} @@ ${query}`;
}

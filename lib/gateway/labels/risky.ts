import type { Tx } from '@/lib/db/transaction';
import { isRisky } from '@/lib/policy/labelling/answers';
import { labelsInForce } from './agreement';

/** Those of the requests that any reviewer has labelled risky, unless a settlement has said otherwise since. */
export async function labelledRisky(tx: Tx, requestIds: string[]): Promise<Set<string>> {
  const labels = await labelsInForce(tx, requestIds);
  return new Set(requestIds.filter((id) => labels.get(id)?.some(({ answers }) => isRisky(answers))));
}

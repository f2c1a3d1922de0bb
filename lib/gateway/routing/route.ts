import type { RequestRow } from '@/lib/db/schema/requests';
import type { Write } from '@/lib/ledger/writer';
import type { Policy } from '@/lib/policy/document';
import { canBeMet, routeMatches } from '@/lib/policy/sections/routing';
import type { Routing } from '@/lib/wire/request';
import type { Change } from '../kinds/handler';
import { placeOf } from '../requests/place';
import { schedule } from '../tasks/schedule';

/** Who may decide a held request. Null is anyone with the approve scope, alone. The route `kept` applies, match or not. */
export function routingFor(policy: Policy, request: RequestRow, kept?: string): Routing | null {
  const { kind, context, verdict } = request;
  const held = { kind, agent: context?.agent.name ?? '', ...placeOf(verdict), findings: verdict.findings };
  const matching = policy.routing.routes.filter((route) => route.id === kept || routeMatches(route, held));
  const [strictest] = matching.toSorted(
    (a, b) => b.quorum - a.quorum || Number(b.not_own) - Number(a.not_own),
  );
  if (!strictest) return null;
  // Routes add up, so that matching one more does not free a request from another.
  const terms = { quorum: strictest.quorum, not_own: matching.some(({ not_own }) => not_own) };
  const { id, deciders, escalate } =
    matching.find((route) => route.deciders && canBeMet({ ...route, ...terms })) ?? strictest;
  const routing: Routing = { route_id: id, quorum: terms.quorum };
  if (deciders) routing.deciders = deciders;
  if (terms.not_own) routing.not_own = true;
  const isOwnersAlone =
    terms.quorum === 1 &&
    !terms.not_own &&
    matching.every((route) => route.deciders?.includes('owner') ?? true);
  if (isOwnersAlone && matching.some(({ terminal }) => terminal)) routing.terminal = true;
  if (escalate) {
    const at = new Date(request.created_at.getTime() + escalate.after_seconds * 1000);
    routing.escalate = { at: at.toISOString(), to: escalate.to };
  }
  return routing;
}

export const escalationOf = (request: RequestRow | null | undefined) =>
  request?.status === 'held' ? request.routing?.escalate : undefined;

export async function planEscalation(write: Write, { before, after }: Change): Promise<void> {
  const at = escalationOf(after)?.at;
  if (at && at !== escalationOf(before)?.at)
    await schedule(write, { name: 'routing.escalate', key: after.id, at: new Date(at) });
}

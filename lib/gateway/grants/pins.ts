// What a call's words leave out: the scripts that it opens, and where it leads.
import { sha256 } from '@/lib/core/canonical';
import type { GrantRow } from '@/lib/db/schema/policy';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';

const hash = (...parts: unknown[]) => sha256(JSON.stringify(parts)).slice(0, 32);

/** Hashes only, since a grant outlives the erasure of its request. An exact action is tied to its place too. */
export function pinsOf({ context = {} }: ToolCall, isExact: boolean): GrantRow['pins'] {
  const { scripts = [], destinations = [], stakes = [] } = context.survey ?? {};
  const targets = (sort: string) =>
    [
      ...new Set(
        destinations.filter(({ kind }) => kind === sort).map(({ name, reach }) => hash(name, reach)),
      ),
    ].sort();
  const pins = Object.fromEntries([
    ...scripts.map((script) => [hash('script', script.file), hash(script.sha256)]),
    ...destinations.map(({ kind }) => [kind, hash(targets(kind))]),
  ]);
  if (!isExact) return pins;
  const links = stakes.flatMap(({ leads_to = [] }) => leads_to);
  return { ...pins, place: hash(context.environment, context.server, context.repo?.branch, links) };
}

/** A grant made beforehand has seen nothing, so its first use pins what it finds, unless that would surprise its maker. */
export function isSameTarget(grant: GrantRow, call: ToolCall): boolean {
  const { scripts = [], destinations = [] } = call.context?.survey ?? {};
  if (scripts.some((script) => !script.sha256)) return false;
  const pins = Object.entries(pinsOf(call, grant.digest !== null));
  if (grant.digest)
    return (
      pins.length === Object.keys(grant.pins).length && pins.every(([key, pin]) => grant.pins[key] === pin)
    );
  const words = `${grant.command ?? ''} ${grant.condition ?? ''}`;
  return (
    pins.every(([key, pin]) => (grant.pins[key] ?? pin) === pin) &&
    !scripts.some(({ by_agent }) => by_agent) &&
    destinations.every(
      ({ reach, name }) => reach !== 'production' || words.includes(name) || words.includes(reach),
    )
  );
}

import type { installs } from '@/lib/db/schema/access';
import type { Policy } from '@/lib/policy/document';
import { VERSION } from '@/lib/runtime/settings';
import type { Install } from '@/lib/wire/access';

type InstallRow = typeof installs.$inferSelect;

const DAY_MS = 86_400_000;

const isBehind = (version: string | null) =>
  version === null || version.localeCompare(VERSION, 'en', { numeric: true }) < 0;

function stateOf(
  { removed_at, seen_at, version }: InstallRow,
  hasKey: boolean,
  policy: Policy,
): Install['state'] {
  if (removed_at) return 'removed';
  if (!hasKey) return 'keyless';
  if (Date.now() - seen_at.getTime() > policy.silent_after_days * DAY_MS) return 'silent';
  return isBehind(version) ? 'behind' : 'active';
}

export function toInstall(row: InstallRow, hasKey: boolean, policy: Policy): Install {
  const { id, client, machine, version, seen_at } = row;
  const state = stateOf(row, hasKey, policy);
  return { id, client, machine: machine || null, version, state, seen_at: seen_at.toISOString() };
}

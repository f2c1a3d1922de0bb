import type { Finding } from '@/lib/wire/finding';
import type { Reading } from './reading';
import { fitsName } from './rules/patterns';

/** A call has every class that describes it: `git push` in a shell is `git` and `shell`. */
export function toolClassesOf(reading: Reading | undefined): string[] {
  if (!reading) return [];
  const { tool_class, invocations, server } = reading;
  return [tool_class, ...(invocations.length > 0 ? ['shell'] : []), ...(server ? ['mcp'] : [])];
}

/** Whether `enforce_categories` names the category of a finding, or a class of the tool. */
export function isCategoryEnforced(
  listed: string[],
  findings: Finding[],
  reading: Reading | undefined,
): boolean {
  if (listed.length === 0) return false;
  const names = [...toolClassesOf(reading), ...findings.map(({ category }) => category)];
  return listed.some((pattern) => names.some((name) => fitsName(pattern, name)));
}

// The console's word for each of the product's terms, so that every page says the same thing.
import type { Decision, Mode, Status } from '@/lib/core/vocabulary';

export type Tone = 'neutral' | 'ok' | 'warn' | 'danger' | 'info';

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-subtle',
  ok: 'text-ok',
  warn: 'text-warn',
  danger: 'text-danger',
  info: 'text-info',
};

export const STATUS_WORDS: Record<Status, string> = {
  held: 'Held',
  allowed: 'Allowed',
  returned: 'Returned',
  blocked: 'Blocked',
  approved: 'Approved',
  redeemed: 'Redeemed',
  denied: 'Denied',
  expired: 'Expired',
  withdrawn: 'Withdrawn',
};

export { DECISION_WORDS } from '@/lib/core/vocabulary';

export const DECISION_TONES: Record<Decision, Tone> = {
  ALLOW: 'ok',
  ALLOW_WITH_VERIFICATION: 'info',
  REPLAN: 'info',
  FRONTIER_REVIEW: 'warn',
  HUMAN_APPROVAL: 'warn',
  BLOCK: 'danger',
};

export const MODE_WORDS: Record<Mode, string> = { shadow: 'Shadow', warn: 'Warn', enforce: 'Enforce' };

export const formatCount = (count: number) => count.toLocaleString('en');

export const plural = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

/** `rewrites_history` becomes "Rewrites history". */
export function humanize(name: string): string {
  const words = name.replace(/[_.-]+/g, ' ').trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

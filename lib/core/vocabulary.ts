// The product's fixed words. Free of zod, so that the hook can load them without paying for it.

/** The rule that holds whatever a paused agent proposes. */
export const PAUSED_RULE = 'agent.paused';

/** Mildest first. */
export const DECISIONS = [
  'ALLOW',
  'ALLOW_WITH_VERIFICATION',
  'REPLAN',
  'FRONTIER_REVIEW',
  'HUMAN_APPROVAL',
  'BLOCK',
] as const;
export type Decision = (typeof DECISIONS)[number];

/** Mildest first. */
export const MODES = ['shadow', 'warn', 'enforce'] as const;
export type Mode = (typeof MODES)[number];

export const STATUSES = [
  'allowed',
  'returned',
  'blocked',
  'held',
  'approved',
  'denied',
  'expired',
  'withdrawn',
  'redeemed',
] as const;
export type Status = (typeof STATUSES)[number];

export const ORIGINS = ['live', 'offline', 'import', 'drill'] as const;
export type Origin = (typeof ORIGINS)[number];

export const ENVIRONMENTS = ['local', 'development', 'test', 'staging', 'production', 'unknown'] as const;
export type Environment = (typeof ENVIRONMENTS)[number];

export const SCOPES = ['read', 'request', 'approve', 'label', 'publish', 'admin'] as const;
export type KeyScope = (typeof SCOPES)[number];

/** Least privileged first. */
export const ROLES = ['member', 'viewer', 'reviewer', 'operator', 'admin'] as const;
export type Role = (typeof ROLES)[number];

const strictestOf =
  <T>(order: readonly [T, ...T[]]) =>
  (values: Iterable<T | undefined>): T => {
    let rank = 0;
    for (const value of values) if (value !== undefined) rank = Math.max(rank, order.indexOf(value));
    return order[rank] as T;
  };

export const strictestDecision = strictestOf<Decision>(DECISIONS);
export const strictestMode = strictestOf<Mode>(MODES);

export const isStricter = (a: Decision, b: Decision): boolean => DECISIONS.indexOf(a) > DECISIONS.indexOf(b);

/** In which of their tenants a signed-in person's call acts. */
export const TENANT_HEADER = 'x-doorward-tenant';

/** As the console says them. A policy may use these too. */
export const DECISION_WORDS: Record<Decision, string> = {
  ALLOW: 'Allow',
  ALLOW_WITH_VERIFICATION: 'Verify first',
  REPLAN: 'Replan',
  FRONTIER_REVIEW: 'Model review',
  HUMAN_APPROVAL: 'Ask a person',
  BLOCK: 'Block',
};

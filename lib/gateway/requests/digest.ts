import { canonicalJson } from '@/lib/core/canonical';
import { actionOf } from '@/lib/engine';
import { keyedHash } from '@/lib/runtime/secrets';
import type { Proposal } from '@/lib/wire/proposal';

/** Keyed, because it covers the raw action: a plain hash would let a masked password be guessed. */
export const digestOf = (tenantId: string, raw: Proposal): string =>
  `v1:${keyedHash('digest', `${tenantId}\n${canonicalJson(actionOf(raw))}`)}`;

export const hashIdempotencyKey = (agentId: string, key: string): string =>
  keyedHash('idempotency', `${agentId}\n${key}`);

import { forbidden } from '@/lib/core/errors';
import type { KeyScope, Mode, Role } from '@/lib/core/vocabulary';

export interface AgentIdentity {
  id: string;
  name: string;
  mode: Mode;
  paused: boolean;
  owner_id: string | null;
}

export interface Membership {
  id: string;
  name: string;
  role: Role;
  paused: boolean;
  policy_version: number;
}

interface Caller {
  /** As the ledger names it: `user:ID` or `key:ID`. */
  id: string;
  tenantId: string;
  name: string;
  scopes: KeyScope[];
  /** The person, or the person behind the key. */
  personId: string | null;
  /** Whose vote this is. A person and every key that they made share one. */
  voterId: string;
  instanceAdmin: boolean;
  /** The tenant as it stood when the call was authenticated. */
  policyVersion: number;
  tenantPaused: boolean;
  /** The trace that the call is part of. */
  traceparent?: string;
  /** They pressed a button there, and have no session. */
  via?: 'slack';
}

export type PersonActor = Caller & {
  type: 'person';
  personId: string;
  email: string;
  role: Role;
  sessionId: string;
  tenants: Membership[];
};
export type KeyActor = Caller & { type: 'key'; agent: AgentIdentity | null };
export type Actor = PersonActor | KeyActor;

export const ROLE_SCOPES: Record<Role, KeyScope[]> = {
  member: [],
  viewer: ['read'],
  reviewer: ['read', 'label'],
  operator: ['read', 'label', 'approve'],
  admin: ['read', 'label', 'approve', 'admin'],
};

/** A member has no scope. A use case that keeps them to their own agents lets them in by naming `member`. */
export type Permission = KeyScope | 'member';

export const isMember = (actor: Actor): actor is PersonActor & { role: 'member' } =>
  actor.type === 'person' && actor.role === 'member';

export const hasScope = (actor: Actor, scope: KeyScope): boolean =>
  actor.scopes.includes(scope) || (scope === 'read' && actor.scopes.includes('admin'));

/** Passes if the actor has any one of these. */
export function requireScope(actor: Actor, ...wanted: Permission[]): void {
  if (wanted.some((each) => (each === 'member' ? isMember(actor) : hasScope(actor, each)))) return;
  const holder = actor.type === 'person' ? `Your role (${actor.role})` : 'This key';
  const scopes = wanted.filter((each) => each !== 'member');
  throw forbidden(`${holder} lacks the ${scopes.join(' or ')} scope.`, 'missing_scope');
}

export const agentOf = (actor: Actor): AgentIdentity | null => (actor.type === 'key' ? actor.agent : null);

export function requireAgent(actor: Actor): AgentIdentity {
  const agent = agentOf(actor);
  if (!agent) throw forbidden("Only an agent's key, with the request scope, can do this.", 'missing_scope');
  return agent;
}

export function requirePerson(actor: Actor): PersonActor {
  if (actor.type !== 'person') throw forbidden('Only a signed-in person can do this.', 'person_required');
  return actor;
}

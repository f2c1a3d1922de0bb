import { type Actor, requireScope } from '@/lib/auth/actor';
import { readPolicyText } from '@/lib/engine/policy-files/tenant';
import type { Policy } from '@/lib/policy/document';
import type { PolicyIssue } from '@/lib/policy/issues';
import { typingFaultsOf, warningsOf } from '@/lib/policy/warnings';
import type { PolicyCheck } from '@/lib/wire/policy';
import { unseenFields } from './recent-calls';

export async function allWarnings(tenantId: string, policy: Policy): Promise<PolicyIssue[]> {
  return [...typingFaultsOf(policy), ...warningsOf(policy), ...(await unseenFields(tenantId, policy))];
}

export async function checkPolicyText(actor: Actor, text: string): Promise<PolicyCheck> {
  requireScope(actor, 'read');
  const { document, policy, errors, locate } = readPolicyText(text);
  if (errors) return { errors, warnings: [] };
  return { document, errors: [], warnings: (await allWarnings(actor.tenantId, policy)).map(locate) };
}

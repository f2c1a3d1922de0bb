import type { Adapter, Intent, Primitive, RedactionPolicy } from '@/lib/wire/pwcli';
import type { Runtime } from '@/lib/wire/redaction';

export interface Registry {
  adapters: Adapter[];
  primitives: Primitive[];
  policies: RedactionPolicy[];
  intents: Intent[];
}

/** The policies that an adapter names, and those that name it. */
export const policiesOf = (adapter: Adapter, policies: RedactionPolicy[]): RedactionPolicy[] =>
  policies.filter(
    ({ id, appliesToRuntimeRefs }) =>
      adapter.redactionPolicyRefs?.includes(id) || appliesToRuntimeRefs?.includes(adapter.id),
  );

export const missingPolicies = (adapter: Adapter, policies: RedactionPolicy[]): string[] =>
  (adapter.redactionPolicyRefs ?? []).filter((ref) => !policies.some(({ id }) => id === ref));

/** A registered adapter of one of these runtimes governs the calls that name its client. */
export const RUNTIME_OF_CLIENT = new Map<string | undefined, Runtime>([
  ['claude', 'claude_code'],
  ['goose', 'goose'],
  ['mcp-proxy', 'mcp_server'],
]);

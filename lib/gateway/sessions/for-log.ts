import type { RequestRow } from '@/lib/db/schema/requests';
import { replacementsAt } from '@/lib/judges/run/handling';
import type { Write } from '@/lib/ledger/writer';
import { maskText } from '@/lib/masking';
import { MASK_ALL, redact } from '@/lib/masking/redact/apply';
import { policyAt } from '../policy/stored-policy';
import { governanceOf, planOf } from './governance';

/** Masks what an agent or an app says about a request afterwards, as the `before_log` policies over it ask. */
export async function logMaskFor(write: Write, request: RequestRow): Promise<(text: string) => string> {
  const { kind, context } = request;
  // A tool call carries what governed it, which spares the commonest report any query.
  if (!context || (kind === 'tool_call' && !context.session)) return (text) => maskText(text);
  const { tenantId, tenant, tx } = write;
  const policy = await policyAt(tenantId, tenant.policy_version, tx);
  const claims = { adapter_id: planOf(request)?.adapter?.id };
  const governed =
    context.session ?? (await governanceOf({ tenantId, agent: context.agent, policy }, claims, tx));
  const replacements = governed.fault
    ? MASK_ALL
    : replacementsAt('before_log', { ...governed, settings: policy.runs });
  return (text) => maskText(redact(text, replacements).value);
}

import { withTenant } from '@/lib/db/transaction';
import { type Conduct, conductOf } from '@/lib/judges/session/conduct';
import { logFindings } from '@/lib/judges/session/log';
import {
  limitFindings,
  redactionFindings,
  riskAfterReading,
  stagesOfCall,
  untrustedFindings,
} from '@/lib/judges/session/rules';
import { readToolCall } from '@/lib/judges/tool-call/read';
import { maskJson } from '@/lib/masking';
import { classesOf, findSensitive } from '@/lib/masking/redact/apply';
import { guardSettingsOf } from '@/lib/policy/built-in';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Context } from '@/lib/wire/verdict';
import type { Case } from '../kinds/handler';
import { type Governed, governanceOf } from './governance';
import { historyOf } from './history';
import { storedSessionId } from './key';

/** A memory is read as an instruction by every later session. */
const REMEMBERING: Conduct = { reads: [], hosts: [], change: { reach: 'instructions' } };

function conductOfCall(call: ToolCall, { policy }: Case): Conduct {
  const conduct = conductOf(call, readToolCall(call, guardSettingsOf(policy)));
  // Offsets into the raw text would mark the wrong place in the masked one.
  const isMasked = conduct.change?.span && maskJson(call.input) !== call.input;
  return isMasked && conduct.change ? { ...conduct, change: { reach: conduct.change.reach } } : conduct;
}

async function afterReading({ tenantId, agent, proposal }: Case, conduct: Conduct, governed: Governed) {
  const sessionId = proposal.session_id && storedSessionId(proposal.session_id);
  if (!riskAfterReading(conduct, governed) || !(sessionId || governed.run)) return [];
  const scope = { agentId: agent.id, sessionId, runId: governed.run?.id };
  const { read } = await withTenant(tenantId, (tx) => historyOf(tx, scope));
  return untrustedFindings(conduct, read, governed);
}

/** What a proposal's adapters, its run and its session's past add. With none of them it costs no query. */
export async function governedFindings(subject: Case): Promise<Pick<Context, 'added_findings' | 'session'>> {
  const { proposal } = subject;
  if (proposal.kind !== 'tool_call' && proposal.kind !== 'memory_write') return {};

  const context = proposal.kind === 'tool_call' ? proposal.context : undefined;
  const claims = { run_id: proposal.parent_id, adapter_id: context?.adapter_id, client: context?.client };
  const governed = await governanceOf(subject, claims);
  if (governed.fault) {
    const { code, sentence } = governed.fault;
    return { added_findings: [{ rule_id: `run.${code}`, category: 'runtime', decision: 'BLOCK', sentence }] };
  }
  if (governed.adapters.length === 0 && governed.settings.untrusted_input === 'off') return {};

  const isCall = proposal.kind === 'tool_call';
  const conduct = isCall ? conductOfCall(proposal, subject) : REMEMBERING;
  const content = isCall ? proposal.input : proposal;
  const classes = governed.adapters.length > 0 ? classesOf(findSensitive(content)) : [];
  const aside =
    isCall && governed.adapters.length > 0 ? classesOf(findSensitive([proposal.goal, context])) : [];
  const found = [
    ...limitFindings(conduct, governed, governed.run?.level),
    ...redactionFindings(
      classes,
      isCall ? stagesOfCall(proposal, conduct) : ['before_memory_write'],
      governed,
    ),
    ...(await afterReading(subject, conduct, governed)),
    ...(isCall ? logFindings([...new Set([...classes, ...aside])], governed) : []),
  ];
  const { adapters, policies } = governed;
  return { session: { adapters, policies }, ...(found.length > 0 && { added_findings: found }) };
}

import { overridden } from '@/lib/policy/built-in';
import type { Policy } from '@/lib/policy/document';
import type { Reading } from '@/lib/policy/reading';
import type { Finding } from '@/lib/wire/finding';
import type { Proposal } from '@/lib/wire/proposal';
import type { SessionFacts } from '@/lib/wire/session';
import type { Context } from '@/lib/wire/verdict';
import { type Conduct, conductOf } from './conduct';
import { logFindings } from './log';
import { limitFindings, redactionFindings, stagesOfCall, untrustedFindings } from './rules';
import { secondTryFindings } from './second-try';

/** A memory is read as an instruction by every later session. */
const REMEMBERING: Conduct = { reads: [], hosts: [], change: { reach: 'instructions' } };

/** Whether any rule can ask what the session has read. */
export const isWatched = (session: SessionFacts | undefined, policy: Policy): boolean =>
  Boolean(session?.adapters.length) || policy.runs.untrusted_input !== 'off';

function findingsOf(
  proposal: Proposal,
  reading: Reading | undefined,
  policy: Policy,
  session: SessionFacts,
): Finding[] {
  if (session.fault) {
    const { code, sentence } = session.fault;
    return [{ rule_id: `run.${code}`, category: 'runtime', decision: 'BLOCK', sentence }];
  }
  const isCall = proposal.kind === 'tool_call' && reading !== undefined;
  const secondTries = isCall ? secondTryFindings(proposal, reading, session.refused) : [];
  if (!isWatched(session, policy)) return secondTries;
  const governance = { ...session, settings: policy.runs };
  const conduct = isCall ? conductOf(proposal, reading) : REMEMBERING;
  return [
    ...secondTries,
    ...limitFindings(conduct, governance, session.run?.level),
    ...redactionFindings(
      session.sensitive?.passed ?? [],
      isCall ? stagesOfCall(proposal, conduct) : ['before_memory_write'],
      governance,
    ),
    ...untrustedFindings(conduct, session.read, governance),
    ...(isCall ? logFindings(session, governance) : []),
  ];
}

/** What the adapters, the run and the session's past add to a tool call or a memory write. */
export function sessionFindings(
  proposal: Proposal,
  reading: Reading | undefined,
  policy: Policy,
  { session, added_findings = [] }: Context,
): Finding[] {
  // The first release stored these findings with the request, where they still count.
  const isStored = ({ rule_id, decision }: Finding) =>
    added_findings.some((stored) => stored.rule_id === rule_id && stored.decision === decision);
  return (session ? findingsOf(proposal, reading, policy, session) : [])
    .filter((finding) => !isStored(finding))
    .flatMap((finding) => (reading && finding.decision !== 'ALLOW' ? overridden(finding, policy) : finding));
}

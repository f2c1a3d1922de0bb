// Makes `context.session`, from which the engine judges the rules across calls.
import { type Tx, withTenant } from '@/lib/db/transaction';
import { policiesOf } from '@/lib/judges/run/registry';
import { isWatched } from '@/lib/judges/session';
import { classesOf, findSensitive } from '@/lib/masking/redact/apply';
import type { Proposal } from '@/lib/wire/proposal';
import type { SourceRead } from '@/lib/wire/runs';
import type { SessionFacts } from '@/lib/wire/session';
import type { Context } from '@/lib/wire/verdict';
import type { Case } from '../kinds/handler';
import { KnownSessions, keysOf } from './facts';
import { governanceOf } from './governance';
import type { Stretch } from './history';
import { storedSessionId } from './key';

const UNGOVERNED: SessionFacts = { read: [], adapters: [], policies: [] };

const hasSessionRules = ({ kind }: Proposal) => kind === 'tool_call' || kind === 'memory_write';

function sensitiveIn(proposal: Proposal): SessionFacts['sensitive'] {
  const isCall = proposal.kind === 'tool_call';
  return {
    passed: classesOf(findSensitive(isCall ? proposal.input : proposal)),
    aside: isCall ? classesOf(findSensitive([proposal.goal, proposal.context])) : [],
  };
}

/** The context under the adapters that govern now. What the session had read, and the raw proposal held, stands. */
export async function withGovernance(context: Context, subject: Case, tx?: Tx): Promise<Context> {
  const { proposal } = subject;
  if (!hasSessionRules(proposal)) return context;
  const { adapter_id, client } = (proposal.kind === 'tool_call' && proposal.context) || {};
  const claims = { run_id: proposal.parent_id, adapter_id, client };
  const { adapters, policies, run, fault } = await governanceOf(subject, claims, tx);
  const { read, refused, sensitive } = context.session ?? UNGOVERNED;
  const ungoverned = { ...UNGOVERNED, read, ...(refused && { refused }) };
  if (fault) return { ...context, session: { ...ungoverned, fault } };
  if (adapters.length === 0) return context.session ? { ...context, session: ungoverned } : context;
  const session = {
    ...ungoverned,
    adapters,
    policies: policies.filter((policy) =>
      adapters.some((adapter) => policiesOf(adapter, [policy]).length > 0),
    ),
    sensitive: sensitive ?? sensitiveIn(proposal),
    ...(run && { run }),
  };
  return { ...context, session };
}

function stretchOf({ agent, proposal }: Case, context: Context): Stretch {
  const sessionId = proposal.session_id && storedSessionId(proposal.session_id);
  return { agentId: agent.id, sessionId, runId: context.session?.run?.id };
}

const bare = ({ type, ref, flags }: SourceRead) => ({ type, ref, flags });

export async function withReads(context: Context, subject: Case, sessions: KnownSessions): Promise<Context> {
  if (!hasSessionRules(subject.proposal)) return context;
  const stretch = stretchOf(subject, context);
  const [read, refused] = [(await sessions.readBy(stretch)).map(bare), sessions.refusedIn(stretch)];
  if (read.length + refused.length === 0) return context;
  return {
    ...context,
    session: { ...UNGOVERNED, ...context.session, read, ...(refused.length > 0 && { refused }) },
  };
}

/** Before the lock. Where no rule can ask what was read, it costs no query: the writer adds that, for back-tests. */
export async function withSession(opening: Context, subject: Case): Promise<Context> {
  const context = await withGovernance(opening, subject);
  if (!subject.requestId && !isWatched(context.session, subject.policy)) return context;
  const keys = keysOf(stretchOf(subject, context));
  if (keys.length === 0) return context;
  return withTenant(subject.tenantId, async (tx) =>
    withReads(context, subject, await KnownSessions.fetch(tx, keys)),
  );
}

import { randomUUID } from 'node:crypto';
import { and, eq, or } from 'drizzle-orm';
import { type Actor, requireScope } from '@/lib/auth/actor';
import { badInput, conflict, forbidden, isProblem, notFound, type Problem } from '@/lib/core/errors';
import { isUuid } from '@/lib/core/parse';
import { secondsAfter } from '@/lib/core/time';
import { agents } from '@/lib/db/schema/access';
import { storable } from '@/lib/db/schema/columns';
import { type GrantRow, grants } from '@/lib/db/schema/policy';
import { commit, type Write } from '@/lib/ledger/writer';
import { maskText } from '@/lib/masking';
import { check, describeIssue } from '@/lib/policy/issues';
import { mayBeGranted } from '@/lib/policy/rules/granting';
import { ruleSchema } from '@/lib/policy/rules/schema';
import { typingFaultsOfRule } from '@/lib/policy/typing';
import type { Grant, GrantBody } from '@/lib/wire/grants';
import { currentRequest } from '../requests/change';
import { termsOf } from '../routing/deciders';
import { pinsOf } from './pins';
import { readGrants } from './read';
import { couldApproveAlone, isActive } from './use';

/** Each of them is tried under the lock. */
const MOST_FOR_AN_AGENT = 50;

type Scope = Pick<GrantRow, 'agent_id' | 'pins'> & Partial<GrantRow>;

async function sameActionAs(write: Write, actor: Actor, id: string): Promise<Scope | Problem> {
  const request = await currentRequest(write, id);
  if (!request) return notFound('request');
  const { proposal, verdict, status, agent_id, digest } = request;
  if (proposal?.kind !== 'tool_call' || request.origin !== 'live')
    return conflict('not_grantable', 'Only a live tool call can be granted.');
  if (['denied', 'blocked', 'returned'].includes(status))
    return conflict('not_grantable', `This request was ${status}, so it cannot be granted.`);
  if (!couldApproveAlone(actor.personId, await termsOf(write, request)))
    return forbidden('You could not approve this alone, so you cannot grant it.', 'not_a_decider');
  const holds = verdict.findings.filter((finding) => finding.decision !== 'ALLOW' && mayBeGranted(finding));
  const lifted = verdict.grants?.flatMap((use) => use.rule_ids) ?? [];
  const rule_ids = [...new Set([...holds.map((hold) => hold.rule_id), ...lifted])];
  return { agent_id, request_id: id, digest, rule_ids, pins: pinsOf(proposal, true) };
}

async function named(
  write: Write,
  { agent = '', tool, command, if: condition }: GrantBody,
): Promise<Scope | Problem> {
  const [found] = await write.tx
    .select({ id: agents.id })
    .from(agents)
    .where(or(eq(agents.name, storable(agent)), isUuid(agent) ? eq(agents.id, agent) : undefined));
  return found ? { agent_id: found.id, tool, command, condition, pins: {} } : notFound('agent');
}

function assertNarrow({ request_id, agent, tool, command, if: condition }: GrantBody): void {
  if (request_id) {
    if (agent ?? tool ?? command ?? condition)
      throw badInput('request_id: it names the action, so leave out agent, tool, command and if');
    return;
  }
  if (!agent || !(tool ?? command)) throw badInput('Give a request_id, or an agent and a tool or command');
  if (tool?.startsWith('*') || /^\S*\*/.test(command ?? ''))
    throw badInput('A grant is narrow: name the tool or the program, without a wildcard for it');
  const { value, issues } = check(ruleSchema, {
    id: 'grant',
    decision: 'ALLOW',
    tool,
    command,
    if: condition,
  });
  const [issue] = issues ?? typingFaultsOfRule(value);
  if (issue) throw badInput(describeIssue(issue));
  if ([tool, command, condition].some((text) => text && maskText(text) !== text))
    throw badInput('A grant is kept as it is written, so it cannot hold a secret. Put * in its place');
}

export async function createGrant(actor: Actor, body: GrantBody): Promise<Grant> {
  requireScope(actor, 'approve');
  assertNarrow(body);
  const { value } = await commit(actor.tenantId, async (write) => {
    const scope = await (body.request_id ? sameActionAs(write, actor, body.request_id) : named(write, body));
    if (isProblem(scope)) return scope;
    const active = await write.tx.$count(
      grants,
      and(eq(grants.agent_id, scope.agent_id), isActive(write.now)),
    );
    if (active >= MOST_FOR_AN_AGENT)
      return conflict(
        'too_many_grants',
        `This agent has ${active} active grants. Revoke some, or write a rule.`,
      );

    const id = randomUUID();
    const { uses, seconds } = body;
    const terms = {
      made_by: actor.name,
      person_id: actor.personId,
      uses,
      expires_at: secondsAfter(write.now, seconds),
    };
    await write.tx.insert(grants).values({
      ...scope,
      ...terms,
      id,
      tenant_id: write.tenantId,
      actor_id: actor.id,
      used: 0,
      created_at: write.now,
    });
    write.append({
      event: 'grant.created',
      actorId: actor.id,
      payload: { grant_id: id, ...scope, ...terms },
    });
    write.announce({ topic: 'grant', id });
    const [grant] = await readGrants(write.tx, eq(grants.id, id));
    return grant ?? notFound('grant');
  });
  return value;
}

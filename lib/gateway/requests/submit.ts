import { type Actor, type AgentIdentity, requireAgent } from '@/lib/auth/actor';
import { commitGrouped } from '@/lib/ledger/writer';
import { metrics } from '@/lib/runtime/metrics';
import type { Proposal } from '@/lib/wire/proposal';
import type { GateRequest } from '@/lib/wire/request';
import { policyAt } from '../policy/stored-policy';
import { storedSessionId } from '../sessions/key';
import { digestOf } from '../side-thread';
import { type Arrival, recordArrivals } from './arrival';
import { hashIdempotencyKey } from './digest';
import { judge } from './judging';
import { toWire } from './view';

export interface Entrance extends Pick<Arrival, 'origin' | 'past' | 'finding'> {
  agent: Pick<AgentIdentity, 'id' | 'name' | 'mode' | 'paused'>;
  idempotencyKey?: string;
}

type Submitter = Pick<Actor, 'id' | 'tenantId' | 'policyVersion' | 'tenantPaused' | 'traceparent'>;

/** Judges and records a proposal of any origin. The caller has checked that the actor may do so. */
export async function enter(
  actor: Submitter,
  raw: Proposal,
  { agent, origin, past, idempotencyKey, finding }: Entrance,
) {
  const { tenantId } = actor;
  const isLive = origin === 'live';
  const attempt = {
    agent_id: agent.id,
    session_id: raw.session_id ? storedSessionId(raw.session_id) : null,
    digest: await digestOf(tenantId, raw),
  };
  const keyHash = idempotencyKey ? hashIdempotencyKey(agent.id, idempotencyKey) : undefined;
  const standing = { mode: agent.mode, paused: isLive && (agent.paused || actor.tenantPaused) };

  for (let policyVersion = actor.policyVersion; ; ) {
    const subject = { tenantId, agent, policy: await policyAt(tenantId, policyVersion), proposal: raw };
    const judged = await judge(subject, standing, attempt, { askModels: isLive, finding });
    const arrival = {
      actorId: actor.id,
      subject,
      attempt,
      judged,
      policyVersion,
      origin,
      keyHash,
      traceparent: isLive ? actor.traceparent : undefined,
      past,
      finding,
    };
    const { value, receipt } = await commitGrouped(tenantId, recordArrivals, arrival);
    if ('request' in value) {
      const { kind, decision } = value.request;
      if (isLive && value.isNew) metrics().verdicts.inc({ tenant: tenantId, kind, decision });
      return { request: toWire(value.request, receipt, agent.name), isNew: value.isNew };
    }
    policyVersion = value.policyVersion;
  }
}

/** An agent proposes. The reply is committed, with its ledger entry, before it is returned. */
export async function submit(actor: Actor, raw: Proposal, idempotencyKey?: string): Promise<GateRequest> {
  return (await enter(actor, raw, { agent: requireAgent(actor), origin: 'live', idempotencyKey })).request;
}

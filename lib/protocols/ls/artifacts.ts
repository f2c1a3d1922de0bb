import type { ArtifactName } from '@/lib/wire/answers';
import type { GateRequest } from '@/lib/wire/request';
import { type Cycle, cycleOf, gateOf, personalGatewayOf } from './result';

const VIEWS: Record<ArtifactName, (cycle: Cycle) => object> = {
  ledger: (cycle) => {
    const { agent, votes, status, edited, receipt } = cycle.request;
    const { draft } = cycle.utterance;
    const { decision, stop_reason } = gateOf(cycle);
    return {
      route: draft?.route ?? 'external',
      contributors: [
        { role: 'agent', name: agent.name },
        ...(draft ? [{ role: 'drafter', name: draft.drafter }] : []),
        ...(draft?.steps ?? []).flatMap(({ role, model, error }) =>
          role === 'draft' ? [] : { role: role === 'critique' ? 'critic' : 'reviser', name: model, error },
        ),
        ...votes.map(({ name, verdict }) => ({ role: 'reviewer', name, verdict })),
      ],
      outcome: {
        status,
        edited,
        gateway_mode: personalGatewayOf(cycle).gateway_mode,
        gate: { decision, stop_reason },
      },
      receipt,
    };
  },
  quality: (cycle) => {
    const { intent, alignment, playbook, coordination, harmonic } = cycle.signals;
    return {
      intent,
      alignment,
      playbook,
      coordination,
      harmonic,
      operator_identity_governance: cycle.trace.governance,
      personal_agent_gateway: personalGatewayOf(cycle),
    };
  },
  relational_episode: (cycle) => ({
    participants: cycle.utterance.participants ?? [],
    relational_field: cycle.signals.relational_field,
    relational_policy: cycle.signals.relational_policy,
    status: cycle.request.status,
    personal_agent_gateway: personalGatewayOf(cycle),
  }),
  relation_memory: (cycle) => ({
    pattern_key: cycle.signals.relation_memory.result.pattern_key,
    triggers: cycle.trace.triggers,
    relation_memory: cycle.signals.relation_memory,
    status: cycle.request.status,
    personal_agent_gateway: personalGatewayOf(cycle),
  }),
};

/** One of LS's four records of a cycle. None is stored apart from the request, so erasing that erases them. */
export const artifactOf = (request: GateRequest, name: ArtifactName) => ({
  artifact: name,
  cycle_id: request.id,
  created_at: request.created_at,
  ...VIEWS[name](cycleOf(request)),
});

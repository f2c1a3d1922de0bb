import type { AgentCard } from '@a2a-js/sdk';

/** pwcli-core's agent-card-lite. */
export type AgentCardLite = {
  id: string;
  name: string;
  description: string;
  provider: { organization: string; url: string };
  capabilities: string[];
  skills: {
    id: string;
    name: string;
    description: string;
    tags: string[];
    sideEffectLevel: 'state_change';
    approvalRequired: true;
  }[];
  interfaces: { url: string; protocolBinding: string }[];
  securityRequirements: string[];
  publicSafe: false;
};

/** A card says nothing checkable about side effects or safety, so its skills are given the strictest values. */
export function toAgentCardLite(card: AgentCard): AgentCardLite {
  const [first] = card.supportedInterfaces;
  if (!card.name) throw new Error('The agent card has no name.');
  if (!first || !URL.canParse(first.url)) throw new Error(`The card of "${card.name}" has no A2A interface.`);
  if (card.skills.length === 0) throw new Error(`The card of "${card.name}" lists no skill.`);
  const { origin, host } = new URL(first.url);
  return {
    id: first.url,
    name: card.name,
    description: card.description,
    provider: { organization: card.provider?.organization || host, url: card.provider?.url || origin },
    capabilities: Object.entries(card.capabilities ?? {}).flatMap(([name, on]) =>
      on === true ? [name] : [],
    ),
    skills: card.skills.map(({ id, name, description, tags }) => ({
      id,
      name,
      description,
      tags,
      sideEffectLevel: 'state_change',
      approvalRequired: true,
    })),
    interfaces: card.supportedInterfaces.map(({ url, protocolBinding }) => ({ url, protocolBinding })),
    securityRequirements: [
      ...new Set(card.securityRequirements.flatMap(({ schemes }) => Object.keys(schemes))),
    ],
    publicSafe: false,
  };
}

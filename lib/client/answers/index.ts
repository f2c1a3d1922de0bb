export type { ChatResult } from '@/lib/wire/answers';
export type { Participant } from '@/lib/wire/kinds/scene';
export { type AgentRequest, ExternalAgentGateway, type RouteOptions } from './gateway';
export { AgentAdapterKit, CodexSelfUseAdapter, type Comparison, type Producer, type RawOutput } from './kit';

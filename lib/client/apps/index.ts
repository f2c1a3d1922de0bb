export type {
  AppRules,
  Contract as AgentActionContract,
  Frame as AgentGatewayFrameSnapshot,
  Target as AgentActionTarget,
} from '@/lib/wire/frames';
export type {
  ActionRequest as AgentGatewayActionRequest,
  ActionResult as AgentGatewayActionResult,
  ApprovalRequest as AgentGatewayApprovalRequest,
  Replay as AgentGatewayReplay,
} from '@/lib/wire/geometra';
export { type AppCaller, createAppCaller } from './caller';
export { type AgentGateway, type AgentGatewayOptions, createAgentGateway } from './gateway';
export {
  type AgentGatewayHttpIdentity,
  type AgentGatewayHttpOptions,
  type AgentGatewayHttpServer,
  createAgentGatewayHttpHandler,
  createAgentGatewayHttpServer,
} from './http-server';
export { type AgentGatewayPolicy, createAgentGatewayPolicy } from './policy';
export {
  type AgentGatewayReplayStore,
  FileAgentGatewayReplayStore,
  MemoryAgentGatewayReplayStore,
} from './replay-store';
export { type AgentGatewayTool, type AgentGatewayToolAdapter, createAgentGatewayToolAdapter } from './tools';

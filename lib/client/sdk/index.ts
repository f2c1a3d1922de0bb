export type { Receipt } from '@/lib/core/ledger/receipt';
export type { Finding } from '@/lib/wire/finding';
export type { ToolCall, ToolContext } from '@/lib/wire/kinds/tool-call';
export type { Proposal, ProposalInput } from '@/lib/wire/proposal';
export type { InputSource } from '@/lib/wire/redaction';
export type { GateRequest } from '@/lib/wire/request';
export type { RunReceipt, RunRecord } from '@/lib/wire/runs';
export {
  type AskOptions,
  Doorward,
  type DoorwardOptions,
  type GuardedTool,
  type ProposeOptions,
  type Tool,
} from './client';
export { type Content, WithheldError } from './content';
export { type CallOptions, type Connection, createHttp, DoorwardError, type Http } from './http';
export { NotAllowedError, type RefusalCode } from './refusal';
export type { RequestQuery, Requests, WaitOptions } from './requests';
export type { GovernedRun, RunInput, RunResult } from './run';
export type { Approval, Ticket } from './ticket';

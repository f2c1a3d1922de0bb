import type { GuardSettings, Invocation, Reading } from '@/lib/policy/reading';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { Places } from './places';
import type { Report } from './report';

/** A reading in the making. */
export interface Inspection {
  readonly call: ToolCall;
  readonly settings: GuardSettings;
  readonly places: Places;
  readonly report: Report;
  readonly invocations: Invocation[];
  readonly sessionIsProduction: boolean;
  environment: Reading['environment'];
  routine: boolean;
}

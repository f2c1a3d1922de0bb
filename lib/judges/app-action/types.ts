import type { Fault } from '@/lib/frames/json-schema';
import type { AppRules, Check, Contract, Target } from '@/lib/wire/frames';

/** An app action's `context.facts`: all that its verdict needs of the app, so that it can be judged again. */
export interface AppFacts {
  /** The app's current frame; absent before its first. */
  frame?: { id: string; route?: string };
  target?: Target;
  app_rules?: AppRules;
  redact_fields?: string[];
  input_fault?: Fault;
  preconditions?: Check[];
  /** The e-mail address of the agent's owner. */
  user?: string;
  /** At approval and at the claim: what the request was made on. */
  asked_on?: { app: string; route?: string; contract: Contract };
  /** At the claim of an action that no person approved. */
  unattended?: boolean;
}

/** An app action's `verdict.detail`. */
export interface AppDetail {
  frame_id?: string;
  route?: string;
  target?: Target;
  owner?: string;
  preconditions?: Check[];
  /** The tenant's exception that let it run without a person. */
  exception?: { id: string; reason: string };
}

import { applyRules, type RuleAnswer } from '@/lib/frames/rules';
import { type AppRules, appRulesSchema, type Frame, type Target } from '@/lib/wire/frames';
import type { ActionRequest } from '@/lib/wire/geometra';

export interface ActionContext {
  frame: Frame;
  target: Target;
  request: ActionRequest & { actor?: string };
}

/** The app's own policy. It can refuse an action or ask for a person, and never lifts the tenant's. */
export interface AgentGatewayPolicy {
  (context: ActionContext): RuleAnswer | Promise<RuleAnswer>;
  /** Published with each frame, so that the gateway applies them before anything is held or claimed. */
  rules?: AppRules;
}

export function createAgentGatewayPolicy(options: AppRules = {}): AgentGatewayPolicy {
  const rules = appRulesSchema.parse(options);
  return Object.assign(({ target }: ActionContext) => applyRules(rules, target), { rules });
}

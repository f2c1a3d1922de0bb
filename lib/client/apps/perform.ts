import { messageOf } from '@/lib/core/errors';
import type { Json } from '@/lib/core/json';
import { checkCondition } from '@/lib/frames/conditions';
import type { Claim, ReportBody } from '@/lib/wire/geometra';
import type { ActionContext, AgentGatewayPolicy } from './policy';
import type { FramePublisher } from './publisher';

export interface ExecutionHooks {
  /** Does the action, once. What it returns is the output; what it throws is the error. */
  execute?(context: ActionContext & { approved: boolean; requestId: string }): unknown;
  /** Runs just before `execute`, for an app that is watched from outside: publish what it shows now. */
  refresh?(): unknown;
  policy?: AgentGatewayPolicy;
  /** Runs on output and errors before they leave the app. For input, use `redactFields`. */
  redact?(value: unknown, context: { field: 'output' | 'error'; actionId: string }): unknown;
}

/** The app may have moved on since the gateway checked the claim, so its latest frame has the last word. */
async function contextFor(
  claim: Claim,
  frames: FramePublisher,
  hooks: ExecutionHooks,
): Promise<ActionContext> {
  const { actionId, actor, input } = claim;
  await hooks.refresh?.();
  await frames.flush();
  const { shown: frame, stored } = frames;
  const target = frame?.actions.find(({ id }) => id === actionId);
  const contract = stored?.actions.find(({ id }) => id === actionId)?.contract;
  const same =
    stored?.route === claim.route && JSON.stringify(contract) === JSON.stringify(claim.target.contract);
  if (!frame || !target?.enabled || !same) throw new Error('the app no longer offers this action');
  const unmet = target.contract.preconditions?.find(
    (condition) => checkCondition(condition, { state: frame.state, input }).result === 'failed',
  );
  if (unmet) throw new Error(`the precondition ${unmet} no longer holds`);

  const context = { frame, target, request: { actionId, frameId: claim.frameId, actor, input } };
  const answer = await hooks.policy?.(context);
  if (answer && !answer.allow) throw new Error(answer.reason);
  if (answer?.requiresApproval && !claim.approved)
    throw new Error("the app's policy wants a person's approval");
  return context;
}

/** Runs a claimed action, and gives what to report. It never throws. */
export async function perform(
  claim: Claim,
  frames: FramePublisher,
  hooks: ExecutionHooks,
): Promise<ReportBody> {
  const { id, actionId, approved } = claim;
  const outgoing = (field: 'output' | 'error', value: unknown): Json | undefined => {
    try {
      const text = JSON.stringify(hooks.redact ? hooks.redact(value, { field, actionId }) : value);
      return text === undefined ? undefined : JSON.parse(text);
    } catch {
      return `The ${field} is withheld: it could not be redacted or written as JSON.`;
    }
  };
  const failure = (message: string) => ({ error: String(outgoing('error', message) ?? 'Failed.') });

  let context: ActionContext;
  try {
    context = await contextFor(claim, frames, hooks);
  } catch (error) {
    return { id, ...failure(`Not run: ${messageOf(error)}.`) };
  }
  let ending: Pick<ReportBody, 'output' | 'error'>;
  try {
    const output = await hooks.execute?.({ ...context, approved, requestId: id });
    ending = output === undefined ? {} : { output: outgoing('output', output) };
  } catch (error) {
    ending = failure(messageOf(error));
  }
  const redrawn = await frames.flush().then(
    () => frames.shown !== context.frame,
    () => false,
  );
  return { id, ...ending, frameId: redrawn ? frames.stored?.id : undefined };
}

import { messageOf } from '@/lib/core/errors';
import { guardSettingsOf } from '@/lib/policy/built-in';
import type { ToolCall } from '@/lib/wire/kinds/tool-call';
import type { ToolUse } from '../agents/client';
import { dropCheckpoint, keepCheckpoint, takeCheckpoint } from '../checkpoints/take';
import { surveyCall } from '../survey';
import { callName } from './calls';
import { labelOf } from './checkpoint';
import { sessionName } from './event';
import type { Setting } from './setting';

export { outgrown } from '@/lib/judges/tool-call/survey/outgrown';

const CHECKPOINT_MS = 5_000;

const keyOf = ({ event }: Setting, use: ToolUse) => ({ session: sessionName(event), call: callName(use) });

/** Loading the policy's schema would double the hook's time, so these are kept ready-made. */
const settingsOf = async ({ cached, local }: Setting) =>
  local.guard ??
  cached?.guard ??
  guardSettingsOf((await import('@/lib/policy/document')).parsePolicy(cached?.document ?? {}));

/** Surveys the machine and takes a checkpoint. If that fails, the call is judged by its words. */
export async function withSurvey(setting: Setting, use: ToolUse, call: ToolCall): Promise<ToolCall> {
  const key = keyOf(setting, use);
  const context = { ...call.context, survey: undefined };
  try {
    const surveyed = await surveyCall(
      { ...call, context },
      await settingsOf(setting),
      setting.caller.env,
      key.session,
    );
    if (!surveyed) return { ...call, context };
    const checkpoint = takeCheckpoint(surveyed.workspace, key, surveyed.effects, Date.now() + CHECKPOINT_MS);
    if (checkpoint.failure) setting.notify(`Doorward could not take a checkpoint: ${checkpoint.failure}`);
    return { ...call, context: { ...context, survey: surveyed.after(checkpoint) } };
  } catch (error) {
    setting.notify(`Doorward could not survey a call, and judged its words alone: ${messageOf(error)}`);
    return { ...call, context };
  }
}

/** Only a call that may run keeps its checkpoint. */
export function settle(setting: Setting, use: ToolUse, mayRun: boolean): void {
  const key = keyOf(setting, use);
  const note = mayRun ? setting.session.calls().findLast(({ call }) => call === key.call) : undefined;
  if (note)
    keepCheckpoint(setting.caller.env, key, { ...labelOf(setting, note), client: setting.event.client });
  else dropCheckpoint(setting.caller.env, key);
}

import canonicalize from 'canonicalize';
import type { Finding } from '@/lib/wire/finding';
import type { AppAction } from '@/lib/wire/kinds/app-action';
import type { AppFacts } from './types';

const LOOK_AGAIN = "List the app's actions again, and request one from its current frame.";

const refusal = (rule: string, sentence: string, advice = LOOK_AGAIN): Finding => ({
  rule_id: `app.${rule}`,
  category: 'frame',
  decision: 'BLOCK',
  sentence,
  advice,
});

/** The first reason why the frame does not offer this action with this input, in the lifecycle's order. */
export function frameFinding(proposal: AppAction, facts: AppFacts): Finding | undefined {
  const { app, action_id, frame_id } = proposal;
  const { frame, target, asked_on, input_fault } = facts;
  if (!frame) {
    return refusal('no_frame', `The app ${app} has published no frame.`, 'Check the name, or start the app.');
  }
  if (!asked_on && frame_id !== undefined && frame_id !== frame.id) {
    return refusal('stale_frame', `The frame ${frame_id} is stale: the app now shows ${frame.id}.`);
  }
  if (!target) {
    return refusal(
      'not_found',
      `The action ${action_id} is ${asked_on ? 'no longer' : 'not'} on the app's frame.`,
    );
  }
  if (!target.enabled) return refusal('disabled', `"${target.title}" is disabled.`);
  // The same button on another page acts on something else.
  if (asked_on && asked_on.route !== frame.route) {
    const [was, is] = [asked_on.route, frame.route].map((each) => each ?? 'no route');
    return refusal('stale_frame', `The app has moved from ${was} to ${is}.`);
  }
  if (
    asked_on &&
    (asked_on.app !== app || canonicalize(asked_on.contract) !== canonicalize(target.contract))
  ) {
    return refusal('stale_frame', `"${target.title}" is no longer the action that was requested.`);
  }
  if (input_fault) {
    return {
      ...refusal('invalid_input', `The input is not valid: ${input_fault.message}.`),
      category: 'input',
      advice: "Send input that fits the action's inputSchema.",
    };
  }
  const unmet = facts.preconditions?.find(({ result }) => result === 'failed');
  if (!unmet) return undefined;
  return refusal(
    'precondition',
    `The precondition ${unmet.condition} does not hold${unmet.note ? `: ${unmet.note}` : ''}.`,
    'Do first what the precondition asks for.',
  );
}

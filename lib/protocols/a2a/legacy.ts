// A2A 0.3 sends the same messages under other method names, and spells a task a little differently.
import type { taskOf } from './task';

export const LEGACY_VERSION = '0.3';

/** A call that names no version is one of 0.3. */
export const isLegacy = (version: string | null): boolean => !version || /^0\.3(\.\d+)?$/.test(version);

export const LEGACY_METHODS = new Map([
  ['message/send', 'SendMessage'],
  ['message/stream', 'SendStreamingMessage'],
  ['tasks/get', 'GetTask'],
  ['tasks/cancel', 'CancelTask'],
  ['tasks/resubscribe', 'SubscribeToTask'],
  ['agent/getAuthenticatedExtendedCard', 'GetExtendedAgentCard'],
]);

export function asLegacyTask({ status, artifacts, ...ids }: ReturnType<typeof taskOf>) {
  const { state, message, timestamp } = status;
  return {
    kind: 'task',
    ...ids,
    status: {
      state: state.replace('TASK_STATE_', '').replace('_', '-').toLowerCase(),
      message: {
        ...message,
        kind: 'message',
        role: 'agent',
        parts: message.parts.map(({ text }) => ({ kind: 'text', text })),
      },
      timestamp,
    },
    artifacts: artifacts.map(({ parts, ...names }) => ({
      ...names,
      parts: parts.map(({ data }) => ({ kind: 'data', data })),
    })),
  };
}

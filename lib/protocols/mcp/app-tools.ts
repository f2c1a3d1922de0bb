import { z } from 'zod';
import { badInput } from '@/lib/core/errors';
import { listApps } from '@/lib/gateway/apps/read';
import { readTrace } from '@/lib/gateway/traces/trace';
import { actionRequestBody, approvalRequestBody, replayQuery } from '@/lib/wire/geometra';
import { appName, DEFAULT_APP } from '@/lib/wire/kinds/app-action';
import { commonFields, jsonObject } from '@/lib/wire/kinds/common';
import * as geometra from '../geometra';
import { actionStanding } from './standing';
import { type Call, type Tool, tool, waitSeconds } from './tool';

const inApp = z.object({ app: appName.optional().describe('Needed only where there are several apps') });
const replayInput = inApp.extend(replayQuery.omit({ app: true }).shape);
const actionInput = inApp.extend({
  ...actionRequestBody.shape,
  frameId: actionRequestBody.shape.frameId.describe(
    'The frame that you saw; if it is no longer current, nothing runs',
  ),
  input: jsonObject.optional().describe("Must fit the action's inputSchema"),
  session_id: commonFields.session_id,
});

async function appFor({ app }: z.infer<typeof inApp>, { actor, defaults }: Call): Promise<string> {
  const named = app ?? defaults.app;
  if (named) return named;
  const names = (await listApps(actor)).map(({ name }) => name);
  if (names.includes(DEFAULT_APP)) return DEFAULT_APP;
  if (names.length > 1) throw badInput(`app: name one of ${names.join(', ')}`);
  return names[0] ?? DEFAULT_APP;
}

async function ask(input: z.infer<typeof actionInput>, call: Call, wait?: number) {
  const sessionId = input.session_id ?? call.defaults.session_id;
  return geometra.request(call.actor, await appFor(input, call), input, {
    wait,
    sessionId,
    signal: call.signal,
  });
}

const reading = { scopes: ['read', 'request'], readOnly: true } satisfies Partial<Tool>;

const inspectFrame = tool({
  ...reading,
  name: 'inspect_frame',
  description: "Read an app's current frame: its route, layout, elements, state and actions.",
  input: inApp,
  run: async (input, call) => geometra.frame(call.actor, await appFor(input, call)),
});

const listActions = tool({
  ...reading,
  name: 'list_actions',
  description:
    "List the actions that an app offers now, with each one's risk, input schema and conditions, and the approvals that are pending.",
  input: inApp,
  run: async (input, call) => geometra.actions(call.actor, await appFor(input, call)),
});

const approveAction = tool({
  name: 'approve_action',
  description:
    'Approve a held app action, or deny it with approved: false. The decision is recorded under this key.',
  scopes: ['approve'],
  input: approvalRequestBody,
  run: (input, { actor, defaults, signal }) =>
    geometra.approve(actor, defaults.app ?? DEFAULT_APP, input, { signal }),
});

const getReplay = tool({
  ...reading,
  name: 'get_replay',
  description: "Read an app session's latest 100 actions, each with its frames before and after.",
  input: replayInput,
  run: async (input, call) => geometra.replay(call.actor, await appFor(input, call), input),
});

export const appTools: Tool[] = [
  tool({
    ...reading,
    name: 'list_apps',
    description: 'List the apps that publish frames, and whether each is connected.',
    input: z.object({}),
    run: async (_input, { actor }) => ({ apps: await listApps(actor) }),
  }),
  inspectFrame,
  listActions,
  tool({
    name: 'request_action',
    description:
      'Ask an app to perform one of its actions. A risky one waits for a person. Only the status "completed" means that it ran. On "pending", call wait with the request_id, and do not request it again.',
    scopes: ['request'],
    input: actionInput.extend({ wait_seconds: waitSeconds }),
    async run(input, call) {
      const asked = await ask(input, call, 0);
      const { requestId } = asked.result;
      const waiting = { wait: input.wait_seconds, signal: call.signal };
      return actionStanding(requestId ? await geometra.result(call.actor, requestId, waiting) : asked);
    },
  }),
  approveAction,
  tool({
    ...reading,
    name: 'replay_trace',
    description:
      "With a request_id: that request step by step, its verdict then and under today's policy, and the ledger's verification. Without: an app session's trace and its actions, with their frames before and after. Nothing is executed.",
    input: replayInput.extend({ request_id: z.string().max(100).optional() }),
    run: ({ request_id, ...input }, call) =>
      request_id === undefined ? getReplay.run(input, call) : readTrace(call.actor, request_id),
  }),
];

/** Geometra's own six, under its names and with its replies. */
export const geometraTools: Tool[] = [
  inspectFrame,
  listActions,
  tool({
    name: 'request_action',
    description:
      'Ask an app to perform one of its actions. One that needs a person comes back at once, as awaiting_approval.',
    scopes: ['request'],
    input: actionInput,
    run: (input, call) => ask(input, call),
  }),
  approveAction,
  tool({
    ...reading,
    name: 'get_trace',
    description: "Read the latest 100 events of an app's session.",
    input: inApp,
    run: async (input, call) => geometra.trace(call.actor, await appFor(input, call)),
  }),
  getReplay,
].map((each: Tool) => ({ ...each, name: `geometra_gateway_${each.name}` }));

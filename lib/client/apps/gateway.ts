import { randomUUID } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '@/lib/core/errors';
import { retrying } from '@/lib/core/retry';
import type { Frame, FrameInput, LayoutInput, Target, UiElement } from '@/lib/wire/frames';
import type {
  ActionRequest,
  ActionResult,
  ApprovalRequest,
  Claim,
  PendingApproval,
  Replay,
  ReportBody,
  ResultReply,
  Trace,
} from '@/lib/wire/geometra';
import { DEFAULT_APP } from '@/lib/wire/kinds/app-action';
import { createHttp, DoorwardError, isAwayOrBusy } from '../sdk/http';
import { type AppCaller, type AppConnection, createAppCaller, LONG_POLL_SECONDS } from './caller';
import { type ExecutionHooks, perform } from './perform';
import { FramePublisher } from './publisher';

const PAUSE_AFTER_REFUSAL_MS = 5000;

export interface AgentGatewayOptions extends AppConnection, ExecutionHooks {
  /** The app's key, with the `publish` scope. Default: `DOORWARD_APP_TOKEN`, else `DOORWARD_TOKEN`. */
  token?: string;
  /** An agent's key (`request` and `read`), for `requestAction`. Default: `DOORWARD_AGENT_TOKEN`. */
  agentToken?: string;
  /** A key with `approve`, for `approveAction`. Default: `DOORWARD_APPROVER_TOKEN`. */
  approverToken?: string;
  /** Default: a new one for each start. */
  sessionId?: string;
  /** Names of fields whose values the gateway hides in state, input and output, besides secrets. */
  redactFields?: string[];
  onApprovalRequired?(approval: PendingApproval): unknown;
  onActionResult?(result: ActionResult): unknown;
  /** Hears of what fails in the background. Default: a line on stderr. */
  onError?(error: unknown): void;
}

export interface AgentGateway {
  readonly sessionId: string;
  /** Publishes in the background. Throws at once on a malformed frame or duplicate action ids. */
  setFrame(tree: UiElement, layout: LayoutInput, options?: Pick<FrameInput, 'id' | 'route' | 'state'>): Frame;
  /** As `setFrame`, with the body of `POST /frame`: for an app that has actions and no tree. */
  publish(frame: FrameInput): Frame;
  /** Resolves once the gateway holds the latest frame; rejects if it refused that. */
  flush(): Promise<void>;
  listActions(): Target[];
  requestAction(request: ActionRequest): Promise<ActionResult>;
  approveAction(request: ApprovalRequest): Promise<ActionResult>;
  getPendingApprovals(): Promise<PendingApproval[]>;
  getTrace(): Promise<Trace>;
  getReplay(): Promise<Replay>;
  /** This app as a key sees it; with no key, each call uses the gateway's own key for that job. */
  caller(token?: string): AppCaller;
  /** Stops claiming. Resolves once the action in hand, if any, is reported. */
  close(): Promise<void>;
}

const setting = (name: string) => process.env[name] || undefined;

/** Geometra's gateway, with policy, approvals and the trace kept by a Doorward server. */
export function createAgentGateway(options: AgentGatewayOptions = {}): AgentGateway {
  const { url, fetch, app = DEFAULT_APP, sessionId = `${app}-${randomUUID().slice(0, 8)}` } = options;
  const token = options.token ?? setting('DOORWARD_APP_TOKEN');
  const agentToken = options.agentToken ?? setting('DOORWARD_AGENT_TOKEN');
  const approverToken = options.approverToken ?? setting('DOORWARD_APPROVER_TOKEN');
  const http = createHttp({ url, fetch, token });
  const closing = new AbortController();
  const { signal } = closing;

  const onError = (error: unknown) => {
    if (signal.aborted && !(error instanceof DoorwardError)) return;
    if (options.onError) options.onError(error);
    else console.error(`doorward: ${messageOf(error)}`);
  };
  /** A listener's failure changes nothing. */
  const tell = async <T>(listener: ((value: T) => unknown) | undefined, value: T) => {
    await Promise.allSettled([Promise.resolve().then(() => listener?.(value))]);
  };
  const untilAnswered = <T>(call: () => Promise<T>) =>
    retrying(call, { on: isAwayOrBusy, signal, onFirstFailure: onError });
  const post = <T>(path: string, body: unknown) =>
    untilAnswered(() => http.json<T>('POST', path, { body, query: { app } }));

  let working: Promise<void> | undefined;
  const frames = new FramePublisher(
    sessionId,
    async (body) => {
      const { frame } = await post<{ frame: Frame }>('/frame', body);
      if (options.execute) working ??= work();
      return frame;
    },
    onError,
  );

  async function report(body: ReportBody): Promise<ResultReply> {
    try {
      return await post('/actions/report', body);
    } catch (error) {
      if (!(error instanceof DoorwardError && [400, 413].includes(error.status))) throw error;
      // It did run: say so without the part that was refused.
      const text = `The app's report was refused: ${error.detail}`;
      return post('/actions/report', { id: body.id, [body.error === undefined ? 'output' : 'error']: text });
    }
  }

  async function work(): Promise<void> {
    const poll = { query: { app, wait: LONG_POLL_SECONDS }, timeoutMs: LONG_POLL_SECONDS * 2000, signal };
    const claim = () => http.json<{ action: Claim | null }>('POST', '/actions/claim', poll);
    while (!signal.aborted) {
      try {
        const { action } = await untilAnswered(claim);
        if (!action) continue;
        const { result } = await report(await perform(action, frames, options));
        await tell(options.onActionResult, result);
      } catch (error) {
        onError(error);
        await Promise.allSettled([pause(PAUSE_AFTER_REFUSAL_MS, undefined, { signal })]);
      }
    }
  }

  /** Results of actions that ran are told by `work`. */
  async function announced(reply: ResultReply): Promise<ResultReply> {
    const { result, pendingApprovals } = reply;
    const pending = pendingApprovals.find(({ id }) => id === result.approvalId);
    if (pending) await tell(options.onApprovalRequired, pending);
    if (!['executing', 'completed', 'failed'].includes(result.status))
      await tell(options.onActionResult, result);
    return reply;
  }

  function caller(given?: string): AppCaller {
    const as = (key: string | undefined) => createAppCaller({ url, fetch, app, token: given ?? key });
    const reader = as(agentToken ?? token);
    const afterFlush =
      <A extends unknown[], R>(call: (...args: A) => Promise<R>) =>
      async (...args: A) => {
        await frames.flush();
        return call(...args);
      };
    const patience = { wait: options.execute ? LONG_POLL_SECONDS : undefined };
    return {
      frame: afterFlush(reader.frame),
      actions: afterFlush(reader.actions),
      inspect: afterFlush(reader.inspect),
      trace: afterFlush(reader.trace),
      replay: afterFlush(reader.replay),
      settled: reader.settled,
      async request(request, waiting = patience) {
        const unsent = frames.pending(request.frameId);
        await frames.flush();
        return announced(
          await as(agentToken).request({ ...request, ...(unsent && { frameId: unsent.id }) }, waiting),
        );
      },
      async approve(request, waiting = patience) {
        if (!given && !approverToken) {
          throw new DoorwardError(
            403,
            'forbidden',
            'This gateway has no approverToken: approve in the console.',
          );
        }
        await frames.flush();
        return announced(await as(approverToken).approve(request, waiting));
      },
    };
  }

  const own = caller();
  const publish = (frame: FrameInput) =>
    frames.publish({ policy: options.policy?.rules, redactFields: options.redactFields, ...frame });

  return {
    sessionId,
    publish,
    caller,
    setFrame: (tree, layout, rest) => publish({ ...rest, tree, layout }),
    flush: () => frames.flush(),
    listActions: () => frames.shown?.actions ?? [],
    requestAction: async (request) => (await own.request(request)).result,
    approveAction: async (request) => (await own.approve(request)).result,
    getPendingApprovals: async () => (await own.actions()).pendingApprovals,
    getTrace: async () => (await own.trace()).trace,
    getReplay: async () => (await own.replay()).replay,
    async close() {
      closing.abort();
      await Promise.allSettled([frames.flush(), working]);
    },
  };
}

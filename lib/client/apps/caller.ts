import type { Frame } from '@/lib/wire/frames';
import type {
  ActionRequest,
  ActionResult,
  ActionsReply,
  ApprovalRequest,
  InspectReply,
  Replay,
  ResultReply,
  Trace,
} from '@/lib/wire/geometra';
import { DEFAULT_APP } from '@/lib/wire/kinds/app-action';
import { type Connection, createHttp } from '../sdk/http';

export const LONG_POLL_SECONDS = 25;

export interface AppConnection extends Connection {
  /** The app's name. Default `default`. */
  app?: string;
}

/** Geometra's routes for one app, as one key sees them. */
export interface AppCaller {
  frame(): Promise<{ tenant: string; frame: Frame | null }>;
  actions(): Promise<ActionsReply>;
  inspect(): Promise<InspectReply>;
  trace(): Promise<{ trace: Trace }>;
  /** The whole of a session: by default the current one. */
  replay(sessionId?: string): Promise<{ replay: Replay }>;
  /** `wait` is how many seconds to give the app to report, where the action may run at once. */
  request(request: ActionRequest, options?: { wait?: number }): Promise<ResultReply>;
  approve(request: ApprovalRequest, options?: { wait?: number }): Promise<ResultReply>;
  /** Follows a result until it is neither `awaiting_approval` nor `executing`. */
  settled(result: ActionResult, options?: { signal?: AbortSignal }): Promise<ActionResult>;
}

function joinPages(earlier: Replay, later: Replay): Replay {
  const numberOf = ({ id }: { id: string }) => Number(id.slice(id.lastIndexOf(':') + 1));
  const frames = new Map(
    [...earlier.frames, ...later.frames].map((frame) => [frame.createdAt + frame.id, frame]),
  );
  const events = [...earlier.trace.events, ...later.trace.events];
  return {
    ...earlier,
    trace: { ...later.trace, events: events.sort((a, b) => numberOf(a) - numberOf(b)) },
    frames: [...frames.values()].sort((a, b) => a.createdAt.localeCompare(b.createdAt)),
    actions: [...earlier.actions, ...later.actions],
  };
}

export function createAppCaller({ app = DEFAULT_APP, ...connection }: AppConnection = {}): AppCaller {
  const http = createHttp(connection);
  const get = <T>(path: string, query = {}) => http.json<T>('GET', path, { query: { app, ...query } });
  const post = (path: string, body: unknown, wait?: number) =>
    http.json<ResultReply>('POST', path, {
      body,
      query: { app, wait },
      timeoutMs: ((wait ?? 0) + 30) * 1000,
    });

  return {
    frame: () => get('/frame'),
    actions: () => get('/actions'),
    inspect: () => get('/inspect'),
    trace: () => get('/trace'),
    request: (request, { wait } = {}) => post('/actions/request', request, wait),
    approve: (request, { wait } = {}) => post('/actions/approve', request, wait),

    async replay(sessionId) {
      const reply = await get<{ replay: Replay }>('/replay', { sessionId });
      while (reply.replay.earlier !== undefined) {
        const query = { sessionId: reply.replay.sessionId, before: reply.replay.earlier };
        reply.replay = joinPages((await get<{ replay: Replay }>('/replay', query)).replay, reply.replay);
      }
      return reply;
    },

    async settled(first, { signal } = {}) {
      let result = first;
      while (result.status === 'awaiting_approval' || result.status === 'executing') {
        const query = { id: result.requestId, wait: LONG_POLL_SECONDS };
        const options = { query, signal, timeoutMs: (LONG_POLL_SECONDS + 30) * 1000 };
        ({ result } = await http.json<ResultReply>('GET', '/actions/result', options));
      }
      return result;
    },
  };
}

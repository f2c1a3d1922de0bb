import { isStopping, subscribe } from '@/lib/db/events';

const HEARTBEAT_MS = 15_000;
/** The browser then reconnects by itself, which checks again that it may listen. */
const LIFETIME_MS = 60_000;
const MAX_UNREAD = 1000;

/** A tenant's changes as server-sent events. `reset` tells the reader that it may have missed some. With `agents`, only theirs. */
export function eventStream(tenantId: string, signal: AbortSignal, agents?: Set<string>): Response {
  let release: (() => void) | undefined;
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const end = () => {
        if (!release) return;
        release();
        controller.close();
      };
      const send = (text: string) => {
        if ((controller.desiredSize ?? 0) < -MAX_UNREAD) end();
        else controller.enqueue(Buffer.from(text));
      };
      const unsubscribe = subscribe(tenantId, 'all', (event) => {
        if (isStopping()) return end();
        const { topic = 'reset', agent, ...data } = event ?? {};
        if (agents && topic === 'agent') {
          // An agent may have become theirs, or someone else's, and reconnecting finds out.
          send('event: agent\ndata: {}\n\n');
          return end();
        }
        if (agents && event && !agents.has(agent ?? '')) return;
        send(`event: ${topic}\ndata: ${JSON.stringify(data)}\n\n`);
      });
      const heartbeat = setInterval(() => send(': alive\n\n'), HEARTBEAT_MS);
      const lifetime = setTimeout(end, LIFETIME_MS);
      release = () => {
        release = undefined;
        unsubscribe();
        clearInterval(heartbeat);
        clearTimeout(lifetime);
      };
      signal.addEventListener('abort', end);
      send('retry: 300\nevent: reset\ndata: {}\n\n');
    },
    cancel: () => release?.(),
  });
  return new Response(body, {
    headers: {
      'content-type': 'text/event-stream',
      'cache-control': 'no-cache, no-transform',
      'x-accel-buffering': 'no',
    },
  });
}

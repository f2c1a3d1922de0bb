import type { Logger, LogLevel, WebClientOptions } from '@slack/web-api';
import { z } from 'zod';
import { isRecord } from '@/lib/core/json';
import { proxyFor } from '@/lib/net/outgoing';
import { log } from '@/lib/runtime/log';
import type { SlackTokens } from '@/lib/wire/slack';

export const SLACK_TIMEOUT_SECONDS = 10;

/** Tokens go only to the address that first accepted them. */
export type Credentials = SlackTokens & { api_url: string };

const ignore = () => {};
/** The SDK's own log could quote a message. Every failure also reaches its caller. */
const silent: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => 'error' as LogLevel,
};

/** Retrying is left to the outbox, which outlasts a restart. */
async function optionsFor({ api_url }: Credentials): Promise<WebClientOptions> {
  const { HttpsProxyAgent } = await import('./sdk');
  const proxy = proxyFor(new URL(api_url));
  return {
    slackApiUrl: api_url,
    agent: proxy ? new HttpsProxyAgent(proxy) : undefined,
    logger: silent,
    timeout: SLACK_TIMEOUT_SECONDS * 1000,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
}

export async function slackClient(credentials: Credentials, token = credentials.bot_token) {
  const { WebClient } = await import('./sdk');
  return new WebClient(token, await optionsFor(credentials));
}

export interface SlackFault {
  /** Slack's own word, where it answered with one. */
  code?: string;
  sentence: string;
  retryAfter: number;
}

export function faultOf(error: unknown): SlackFault {
  const { data, retryAfter } = isRecord(error) ? error : { data: undefined, retryAfter: undefined };
  if (typeof retryAfter === 'number') return { sentence: 'Slack asked Doorward to slow down.', retryAfter };
  const code = isRecord(data) ? /^\w{1,60}$/.exec(String(data.error))?.[0] : undefined;
  return { code, sentence: code ? `Slack answered ${code}.` : 'Slack could not be reached.', retryAfter: 0 };
}

const clickSchema = z.object({
  type: z.literal('block_actions'),
  team: z.object({ id: z.string() }),
  user: z.object({ id: z.string() }),
  container: z.object({ channel_id: z.string() }),
  actions: z.tuple([z.object({ action_id: z.enum(['approve', 'deny']), value: z.string() })]),
});
export type Click = z.infer<typeof clickSchema>;

const commandSchema = z.object({
  team_id: z.string(),
  user_id: z.string(),
  user_name: z.string(),
  text: z.string(),
});
export type Command = z.infer<typeof commandSchema>;

interface Listener {
  onClick(click: Click): Promise<void>;
  /** Returns the reply, which only the sender sees. */
  onCommand(command: Command): Promise<string>;
  onClose(): void;
}

interface Envelope {
  type: string;
  body: unknown;
  ack(reply?: object): Promise<void>;
}

async function receive({ type, body, ack }: Envelope, { onClick, onCommand }: Listener): Promise<void> {
  const command = type === 'slash_commands' && commandSchema.safeParse(body).data;
  if (command) return ack({ text: await onCommand(command) });
  // Slack allows three seconds. A click still counts if the socket has closed since it came.
  await ack().catch(ignore);
  const click = type === 'interactive' && clickSchema.safeParse(body).data;
  if (click) await onClick(click);
}

/** One Socket Mode connection. It does not reconnect: the SDK's way of doing so ends the process when Slack is away. */
export async function openSocket(credentials: Credentials, listener: Listener): Promise<() => Promise<void>> {
  const { SocketModeClient } = await import('./sdk');
  const socket = new SocketModeClient({
    appToken: credentials.app_token,
    logger: silent,
    autoReconnectEnabled: false,
    clientOptions: await optionsFor(credentials),
  });
  socket.on('slack_event', (envelope: Envelope) =>
    receive(envelope, listener).catch((error) => log.error('A message from Slack failed', { error })),
  );
  const unanswered = setTimeout(() => socket.disconnect(), 2 * SLACK_TIMEOUT_SECONDS * 1000).unref();
  await socket.start().finally(() => clearTimeout(unanswered));
  socket.once('disconnected', listener.onClose);
  return () => socket.disconnect();
}

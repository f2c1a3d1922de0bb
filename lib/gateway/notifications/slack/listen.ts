import { isDatabaseAway } from '@/lib/db/faults';
import { callDefiner, withTenant } from '@/lib/db/transaction';
import { faultOf, openSocket } from '@/lib/notify/slack/client';
import { log } from '@/lib/runtime/log';
import { credentialsOf, noteFault, slackAppOf } from './app';
import { answerClick } from './click';
import { answerCommand } from './link';

const BEAT_MS = 2000;
const LONGEST_PAUSE_MS = 60_000;
const DEAF = 'Buttons do not work';

interface Line {
  /** Set while it is open or opening. Gives the function that closes it. */
  socket?: Promise<(() => Promise<void>) | undefined>;
  failures: number;
  retryAt: number;
}

async function connect(tenantId: string, id: string, line: Line) {
  const app = await withTenant(tenantId, slackAppOf);
  if (app?.id !== id) return undefined;
  const close = await openSocket(credentialsOf(app), {
    onClick: (click) => answerClick(app, click),
    onCommand: (command) => answerCommand(tenantId, command),
    onClose() {
      line.socket = undefined;
    },
  }).catch(async (error) => {
    const { sentence, retryAfter } = faultOf(error);
    line.retryAt =
      Date.now() + Math.max(retryAfter * 1000, Math.min(1000 * 2 ** line.failures++, LONGEST_PAUSE_MS));
    await noteFault(app, `${DEAF}: ${sentence}`);
    return undefined;
  });
  if (close) line.failures = 0;
  if (close && app.last_error?.startsWith(DEAF)) await noteFault(app, null).catch(report);
  return close;
}

function report(error: unknown): undefined {
  if (!isDatabaseAway(error)) log.error('Listening to Slack failed', { error });
}

const hangUp = async ({ socket }: Line) => (await socket)?.();

/**
 * Keeps a socket open to each tenant's Slack app, until the function that it returns is called. Every replica does:
 * Slack gives a click to any one of them, and the database settles the rest.
 */
export function listenToSlack(beatMs = BEAT_MS): () => Promise<void> {
  const lines = new Map<string, Line>();
  let beating: Promise<void> | undefined;

  async function beat(): Promise<void> {
    const apps = await callDefiner<{ id: string; tenant_id: string }[]>('slack_apps');
    for (const [id, line] of lines) {
      if (!apps.some((app) => app.id === id) && lines.delete(id)) void hangUp(line);
    }
    for (const { id, tenant_id } of apps) {
      const line = lines.get(id) ?? { failures: 0, retryAt: 0 };
      lines.set(id, line);
      if (line.socket || line.retryAt > Date.now()) continue;
      line.socket = connect(tenant_id, id, line)
        .catch(report)
        .then((close) => {
          if (!close) line.socket = undefined;
          return close;
        });
    }
  }

  const timer = setInterval(() => {
    beating ??= beat()
      .catch(report)
      .finally(() => {
        beating = undefined;
      });
  }, beatMs).unref();

  return async () => {
    clearInterval(timer);
    await beating;
    await Promise.all([...lines.values()].map(hangUp));
  };
}

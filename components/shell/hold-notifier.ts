import { api } from '@/components/api';
import { readPreference } from '@/components/ui';
import type { RequestEvent } from './stream';

export const DESKTOP_NOTIFICATIONS = 'desktop-notifications';

const BURST_MS = 600;
/** Room for holds that arrive between a burst's end and its fetch. */
const MARGIN = 5;

const isWanted = () =>
  'Notification' in window &&
  Notification.permission === 'granted' &&
  readPreference(DESKTOP_NOTIFICATIONS) !== 'off';

/** What to say of the requests that are still new and waiting. A drill calls nobody away from their work. */
async function describe(ids: string[], mine: boolean) {
  const { items } = await api.get('/v1/requests', {
    status: 'held',
    view: 'summary',
    origin: 'live',
    mine: mine || undefined,
    limit: Math.min(ids.length + MARGIN, 500),
  });
  const [first, ...others] = items.filter(({ id, votes }) => ids.includes(id) && votes.length === 0);
  if (!first) return undefined;
  if (others.length > 0)
    return { title: `${others.length + 1} new requests are waiting`, tag: 'queue', url: '/queue' };
  return {
    title: `${first.agent.name} is waiting`,
    body: first.sentence,
    tag: first.id,
    url: `/requests/${first.id}`,
  };
}

/** Shows a desktop notification for each new hold, one for a burst, and takes it away once the hold ends. */
export function holdNotifier(open: (url: string) => void, mine: boolean): (event: RequestEvent) => void {
  const announced = new Set<string>();
  const shown = new Map<string, Notification>();
  const burst = new Set<string>();

  async function announce() {
    const ids = [...burst];
    burst.clear();
    const message = ids.length > 0 ? await describe(ids, mine) : undefined;
    if (!message) return;
    const { title, url, ...options } = message;
    const notification = new Notification(title, { ...options, icon: '/icons/icon-192.png' });
    notification.onclick = () => {
      window.focus();
      open(url);
      notification.close();
    };
    shown.set(options.tag, notification);
  }

  return ({ id, status }) => {
    if (status !== 'held') {
      shown.get(id)?.close();
      for (const collection of [shown, announced, burst]) collection.delete(id);
    } else if (!announced.has(id) && isWanted()) {
      announced.add(id);
      // Phones refuse a page's own notifications; they get pushes instead.
      if (burst.size === 0) setTimeout(() => announce().catch(() => {}), BURST_MS);
      burst.add(id);
    }
  };
}

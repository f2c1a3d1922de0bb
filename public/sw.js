// Doorward's service worker. It caches one static page and nothing else: no tenant's data is ever stored here.

const CACHE = 'doorward-offline-1';
const OFFLINE_PAGE = '/offline.html';
const PUSH_PATH = '/v1/me/push';

self.addEventListener('install', (event) => {
  event.waitUntil(keepOfflinePage());
});

self.addEventListener('activate', (event) => {
  event.waitUntil(takeOver());
});

self.addEventListener('fetch', (event) => {
  if (event.request.mode !== 'navigate' || event.request.method !== 'GET') return;
  event.respondWith(fetch(event.request).catch(() => caches.match(OFFLINE_PAGE)));
});

self.addEventListener('push', (event) => {
  event.waitUntil(show(messageOf(event)));
});

self.addEventListener('pushsubscriptionchange', (event) => {
  event.waitUntil(subscribeAgain(event.newSubscription));
});

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data?.url));
});

async function keepOfflinePage() {
  await (await caches.open(CACHE)).add(OFFLINE_PAGE);
  await self.skipWaiting();
}

async function takeOver() {
  for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
  await self.clients.claim();
}

/** Every push must show something, even one that cannot be read. */
function messageOf(event) {
  try {
    return event.data.json() ?? {};
  } catch {
    return {};
  }
}

/** A notification replaces the one with the same tag, silently unless it asks to `renotify`. */
async function show({ title = 'Doorward', body, url, tag, count, renotify }) {
  const icons = { icon: '/icons/icon-192.png', badge: '/icons/badge-96.png' };
  // iOS replaces nothing by its tag, and does not always filter by it.
  const shown = await self.registration.getNotifications().catch(() => []);
  for (const earlier of shown) if (tag && earlier.tag === tag) earlier.close();
  await self.registration.showNotification(title, {
    body,
    tag,
    renotify: Boolean(renotify && tag),
    silent: Boolean(tag && !renotify),
    data: { url },
    ...icons,
  });
  if (typeof count === 'number') await self.navigator.setAppBadge?.(count).catch(() => {});
}

/** The browser has ended or replaced the subscription. A device that is signed out stays without one. */
async function subscribeAgain(replacement) {
  const state = await fetch(PUSH_PATH);
  if (!state.ok) return;
  const options = { userVisibleOnly: true, applicationServerKey: (await state.json()).public_key };
  const { endpoint, keys } = (
    replacement ?? (await self.registration.pushManager.subscribe(options))
  ).toJSON();
  await fetch(PUSH_PATH, {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ endpoint, keys }),
  });
}

/** Always on this origin, where the device is signed in, and never in a tab that shows something else. */
async function openPage(url) {
  const { pathname, search } = new URL(url || '/check-in', self.location.origin);
  const target = self.location.origin + pathname + search;
  const open = (await self.clients.matchAll({ type: 'window' })).find((client) => client.url === target);
  await (open ? open.focus() : self.clients.openWindow(target));
}

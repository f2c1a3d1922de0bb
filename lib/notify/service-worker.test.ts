import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { expect, test, vi } from 'vitest';

const SOURCE = readFileSync(new URL('../../public/sw.js', import.meta.url), 'utf8');

/** The worker in a stand-in for iOS, where a tag replaces nothing and only `close` removes a notification. */
function worker({ fetch = vi.fn() } = {}) {
  const [listeners, shown] = [{}, new Set()];
  const renewed = { toJSON: () => ({ endpoint: 'https://push.test/new', keys: { p256dh: 'p', auth: 'a' } }) };
  const pushManager = { subscribe: vi.fn(async () => renewed) };
  const registration = {
    pushManager,
    getNotifications: async () => [...shown],
    async showNotification(title, options) {
      const notification = { title, ...options, close: () => shown.delete(notification) };
      shown.add(notification);
    },
  };
  const addEventListener = (name, listener) => (listeners[name] = listener);
  runInNewContext(SOURCE, { self: { registration, navigator: {}, addEventListener }, fetch });
  const fire = (name, event) => new Promise((waitUntil) => listeners[name]({ ...event, waitUntil }));
  return { shown, pushManager, fire, push: (message) => fire('push', { data: { json: () => message } }) };
}

test('an ending takes the place of its hold, silently, and leaves the others', async () => {
  const { push, shown } = worker();
  await push({ title: 'a is waiting', tag: 'a', renotify: true });
  await push({ title: 'b is waiting', tag: 'b', renotify: true });
  await push({ title: 'a: denied by Ada', tag: 'a' });
  expect([...shown].map(({ title, silent }) => [title, silent])).toEqual([
    ['b is waiting', false],
    ['a: denied by Ada', true],
  ]);
});

test('when the browser ends a subscription, the server is given a new one', async () => {
  const fetch = vi.fn(async () => Response.json({ public_key: 'server-key' }));
  const { fire, pushManager } = worker({ fetch });
  await fire('pushsubscriptionchange', {});
  expect(pushManager.subscribe).toHaveBeenCalledWith({
    userVisibleOnly: true,
    applicationServerKey: 'server-key',
  });
  const [path, { method, body }] = fetch.mock.lastCall;
  expect([method, path, JSON.parse(body).endpoint]).toEqual(['PUT', '/v1/me/push', 'https://push.test/new']);
});

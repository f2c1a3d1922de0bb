import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { openSocket, slackClient } from '@/lib/notify/slack/client';
import { startReceiver } from '@/tests/support/receivers';
import { proxyFor, retryAfterSeconds } from './outgoing';
import { safeFetch } from './safe-fetch';

/** A proxy that leads every tunnel to this test's receiver, whatever was asked for. */
async function startProxy() {
  const receiver = await startReceiver();
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, headers['proxy-authorization']]);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const onward = connect(receiver.port, '127.0.0.1').on('error', () => socket.destroy());
    socket
      .on('error', () => onward.destroy())
      .pipe(onward)
      .pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    receiver.close();
    proxy.close();
  });
  return { receiver, tunnels, url: `http://me:pw@127.0.0.1:${proxy.address().port}` };
}
const unresolved = { resolve: async () => [] };

beforeEach(() => {
  for (const name of ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy', 'doorward_allow_private']) {
    vi.stubEnv(name, '');
    vi.stubEnv(name.toUpperCase(), '');
  }
});

test('a name that only the proxy can resolve goes through it, with its password', async () => {
  const { url, tunnels, receiver } = await startProxy();
  vi.stubEnv('HTTP_PROXY', url);
  expect((await safeFetch('http://hooks.test/in', unresolved)).status).toBe(200);
  expect(receiver.calls[0].headers.host).toBe('hooks.test');

  vi.stubEnv('HTTPS_PROXY', url);
  // The receiver speaks no TLS, so the tunnel is as far as this gets.
  await expect(safeFetch('https://hooks.test/in', unresolved)).rejects.toThrow();
  const password = `Basic ${btoa('me:pw')}`;
  expect(tunnels).toEqual([
    ['hooks.test:80', password],
    ['hooks.test:443', password],
  ]);
});

test('a proxy opens no way to a private address or name', async () => {
  const { url, tunnels } = await startProxy();
  vi.stubEnv('HTTP_PROXY', url);
  const resolve = async () => [{ address: '127.0.0.1', family: 4 }];
  await expect(safeFetch('http://hooks.test/', { resolve })).rejects.toMatchObject({
    code: 'private_address',
  });
  for (const name of ['wiki', 'wiki.', 'wiki.internal']) {
    await expect(safeFetch(`http://${name}/`, unresolved)).rejects.toMatchObject({ code: 'unknown_host' });
  }
  expect(tunnels).toEqual([]);
});

test("Slack's API and its socket go through the proxy", async () => {
  const { url, tunnels } = await startProxy();
  vi.stubEnv('HTTPS_PROXY', url);
  const credentials = { api_url: 'https://slack.test/api/', bot_token: 'xoxb-1', app_token: 'xapp-1' };
  await expect((await slackClient(credentials)).auth.test()).rejects.toThrow();
  await expect(openSocket(credentials, {})).rejects.toThrow();
  expect(tunnels.map(([address]) => address)).toEqual(['slack.test:443', 'slack.test:443']);
});

test('NO_PROXY and loopback go direct', () => {
  vi.stubEnv('HTTPS_PROXY', 'http://proxy.test:3128');
  vi.stubEnv('NO_PROXY', '.corp.test');
  expect(
    ['hooks.test', 'chat.corp.test', 'localhost'].map((host) => proxyFor(new URL(`https://${host}`))),
  ).toEqual(['http://proxy.test:3128', undefined, undefined]);
});

test('Retry-After is seconds or a date, and at most a day', () => {
  const wait = (text) => retryAfterSeconds(new Headers({ 'retry-after': text }));
  expect(['120', '999999999', 'soon', '', new Date(0).toUTCString()].map(wait)).toEqual([
    120, 86_400, 0, 0, 0,
  ]);
  expect(wait(new Date(Date.now() + 3_600_000).toUTCString())).toBeCloseTo(3600, -2);
});

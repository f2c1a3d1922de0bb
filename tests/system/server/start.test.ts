import { statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { emptyDataFolder } from '../../support/data-folder';
import { root } from '../../support/scratch';
import { ADMIN, bash, caller, doorward, RISKY, signIn, startServer, tenantOf } from '../../support/server';

const NO_ADMIN = { DOORWARD_ADMIN_EMAIL: '', DOORWARD_ADMIN_PASSWORD: '', DOORWARD_ADMIN_TOKEN: '' };

let server;
let tenant;
beforeAll(async () => {
  server = await startServer({ env: { ...NO_ADMIN, DOORWARD_DATA_DIR: await emptyDataFolder() } });
});
afterAll(() => server.stop());

test('the first start prints a setup link that works once', async () => {
  const token = /\/setup\?token=(\w+)/.exec(server.log())[1];
  const setup = (rest) => caller(server.url).send('POST', '/v1/setup', { ...ADMIN, token, ...rest });
  expect((await setup({ token: 'guess' })).body.code).toBe('invalid_setup_link');
  expect((await setup({ password: 'short' })).body.detail).toContain('password');
  const both = await Promise.all([setup(), setup()]);
  expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);

  const session = await signIn(server.url);
  expect(await session.get('/v1/me')).toMatchObject({ role: 'admin', instance_admin: true });
  tenant = await tenantOf(
    server.url,
    (await session.post('/v1/keys', { name: 'admin', scopes: ['admin'] })).token,
  );
});

test('signing in stays on the host that the browser used', async () => {
  const url = server.url.replace('localhost', '127.0.0.1');
  expect((await (await signIn(url)).get('/v1/me')).server.url).toBe(url);
});

test('pages carry a strict content security policy, with a new nonce each time', async () => {
  const pages = [await fetch(`${server.url}/sign-in`), await fetch(`${server.url}/sign-in`)];
  const [first, second] = pages.map((page) => page.headers.get('content-security-policy'));
  expect(first).toMatch(/script-src 'self' 'nonce-[^']+' 'strict-dynamic';.*frame-ancestors 'none'/);
  expect(first).not.toBe(second);
});

test('a second process on the data folder is refused by name, and the secret is private', async () => {
  const { code, stderr } = await doorward(['serve', '--port', '0'], {
    env: { DOORWARD_DATA_DIR: server.dataDir },
  });
  expect(code).toBe(1);
  expect(stderr).toContain(`${server.dataDir} is in use by another Doorward (process ${server.pid()})`);
  expect(statSync(join(server.dataDir, 'secret')).mode & 0o077).toBe(0);
});

test('a body over the limit is refused, with or without its length', async () => {
  const text = JSON.stringify(bash('x'.repeat(5 * 1024 * 1024)));
  for (const body of [text, new Blob([text]).stream()]) {
    const headers = { authorization: `Bearer ${tenant.agent.token}` };
    const reply = await fetch(`${server.url}/v1/requests`, { method: 'POST', headers, body, duplex: 'half' });
    expect(await reply.json()).toMatchObject({ status: 413, code: 'too_large' });
  }
});

test.each([
  ['/v1/requests', () => tenant.agent.token, 413],
  ['/v1/requests', () => 'no such key', 401],
  ['/v1/nowhere', () => tenant.agent.token, 404],
])(
  'a client that sends its whole body before it reads still hears the refusal: %s',
  async (path, key, status) => {
    const body = Buffer.alloc(24 << 20, 'x');
    const { host, port } = new URL(server.url);
    const socket = connect(Number(port), '127.0.0.1').on('error', () => undefined);
    const head = `POST ${path} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${key()}\r\nConnection: close`;
    socket.write(`${head}\r\nContent-Length: ${body.length}\r\n\r\n`);
    expect(await new Promise((resolve) => socket.write(body, resolve))).toBeFalsy();
    expect(await textOf(socket)).toMatch(`HTTP/1.1 ${status}`);
  },
);

test('a secret in a command, or in a malformed body, reaches no log', async () => {
  const secret = `sk-${'Zq7Lw2Xc9Vb4'.repeat(3)}`;
  await tenant.submit(bash(`curl -H "Authorization: Bearer ${secret}" https://example.test`));
  expect((await tenant.agent.send('POST', '/v1/requests', `{"key": ${secret}}`)).text).not.toContain('Zq7L');
  expect(server.log()).not.toContain('Zq7L');
});

test('an agent that went away while waiting is not said to have received the decision', async () => {
  const held = await tenant.submit(bash(RISKY, { session_id: 'gone' }));
  const headers = { authorization: `Bearer ${tenant.agent.token}` };
  const wait = fetch(`${server.url}/v1/requests/${held.id}?wait=60`, {
    headers,
    signal: AbortSignal.timeout(300),
  });
  await expect(wait).rejects.toThrow();
  await tenant.admin.get('/health');
  await tenant.approve(held);
  expect(await tenant.admin.get(`/v1/requests/${held.id}`)).toMatchObject({
    status: 'approved',
    received_at: null,
  });
});

test('stopping answers those who wait, and ends cleanly; a wrong secret is then refused', async () => {
  const held = await tenant.submit(bash(RISKY));
  const waiting = tenant.agent.get(`/v1/requests/${held.id}?wait=60`);
  await new Promise((resolve) => setTimeout(resolve, 500));
  await tenant.admin.get('/health');
  expect(await server.stop()).toBe(0);
  expect((await waiting).status).toBe('held');

  const env = { DOORWARD_DATA_DIR: server.dataDir, DOORWARD_SECRET: 'another' };
  expect((await doorward(['serve', '--port', '0'], { env })).stderr).toContain('set up with another secret');
});

test('stopping `npm start` stops the server', async () => {
  const started = await startServer({
    command: ['sh', '-c', 'exec npm --no-update-notifier --prefix "$0" start', root],
  });
  // This ends only once the server has let go of its output too.
  await started.stop();
  expect(started.log()).toContain('Stopping');
});

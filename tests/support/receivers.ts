// Loopback stand-ins for a webhook's receiver and for a browser vendor's push service.
import { createECDH, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import ece from 'http_ece';

/** Keeps every call, and answers with its `status`. A status of `hang` answers nothing. */
export async function startReceiver() {
  const receiver = { status: 200, headers: {}, calls: [], connections: 0 };
  const server = createServer(async (request, response) => {
    const raw = await buffer(request);
    receiver.calls.push({ path: request.url, headers: request.headers, raw, body: raw.toString() });
    if (receiver.status !== 'hang') response.writeHead(receiver.status, receiver.headers).end();
  }).unref();
  server.on('connection', () => receiver.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  function close() {
    server.close();
    server.closeAllConnections();
  }
  const reopen = () => once(server.listen(port, '127.0.0.1'), 'listening');
  return Object.assign(receiver, { port, url: `http://127.0.0.1:${port}/in`, close, reopen });
}

/** A push service with one subscriber, whose private key alone opens what it is sent. */
export async function startPushService() {
  const service = await startReceiver();
  const [privateKey, authSecret] = [createECDH('prime256v1'), randomBytes(16).toString('base64url')];
  const p256dh = privateKey.generateKeys('base64url');
  const open = ({ raw }) => JSON.parse(ece.decrypt(raw, { version: 'aes128gcm', privateKey, authSecret }));
  return Object.assign(service, {
    status: 201,
    subscription: { endpoint: service.url, keys: { p256dh, auth: authSecret } },
    messages: () => service.calls.map(open),
  });
}

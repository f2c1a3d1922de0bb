// A loopback stand-in for Slack, from its docs: the Web API methods that Doorward calls, and Socket Mode.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';

const newId = (letter) => `${letter}${randomUUID().slice(0, 8).toUpperCase()}`;

export const buttonsOf = ({ blocks }) =>
  blocks.flatMap(({ type, elements }) => (type === 'actions' ? elements : []));

/** The runs of a message's rich text, which Slack shows as they are. */
export const runsOf = ({ blocks }) =>
  blocks
    .flatMap(({ type, elements }) => (type === 'rich_text' ? elements : []))
    .flatMap(({ elements }) => elements.map((run) => run.text));

const areValid = (message) =>
  message.blocks.length <= 50 &&
  runsOf(message).every((run) => run.length > 0) &&
  buttonsOf(message).every((button) => button.text.text.length <= 75 && (button.value ?? '').length <= 2000);

/** `outage` is an HTTP status that every call gets while it is set. */
export async function startSlack() {
  const [team, bot, channel] = [newId('T'), newId('U'), newId('C')];
  const tokens = { bot_token: `xoxb-${randomUUID()}`, app_token: `xapp-${randomUUID()}` };
  const slack = { tokens, channel, messages: [], ephemerals: [], outage: 0, connections: 0 };
  const refusal = (error) => ({ ok: false, error });

  const methods = {
    'auth.test': () => ({ team: 'Acme', team_id: team, user_id: bot }),
    'apps.connections.open': () => ({ url: `ws://127.0.0.1:${port}/link/?ticket=${randomUUID()}` }),
    'chat.postMessage'(form) {
      if (form.channel.startsWith('C') && form.channel !== channel) return refusal('not_in_channel');
      // Posting to a user opens a direct message, which has an id of its own.
      const place = {
        channel: form.channel.replace(/^U/, 'D'),
        ts: `1700000000.${slack.messages.length + 100_000}`,
      };
      slack.messages.push({ ...form, ...place });
      return place;
    },
    'chat.update'(form) {
      const message = slack.messages.find((each) => each.channel === form.channel && each.ts === form.ts);
      return message ? Object.assign(message, form) : refusal('message_not_found');
    },
    'chat.postEphemeral': (form) => ({ message_ts: String(slack.ephemerals.push(form)) }),
  };

  const server = createServer(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    form.blocks = JSON.parse(form.blocks ?? '[]');
    if (slack.outage) return response.writeHead(slack.outage, { 'retry-after': '30' }).end();
    const name = request.url.replace('/api/', '');
    const token = name.startsWith('apps.') ? tokens.app_token : tokens.bot_token;
    const isKnown = request.headers.authorization === `Bearer ${token}`;
    const reply = !isKnown
      ? refusal('invalid_auth')
      : areValid(form)
        ? methods[name](form)
        : refusal('invalid_blocks');
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ ok: true, ...reply }));
  }).unref();

  const acks = new Map();
  const sockets = new WebSocketServer({ server }).on('connection', (socket) => {
    slack.connections++;
    socket.on('message', (data) => {
      const { envelope_id, payload } = JSON.parse(data);
      acks.get(envelope_id)(payload);
    });
    socket.send(JSON.stringify({ type: 'hello', num_connections: sockets.clients.size }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();

  let turn = 0;
  /** Goes to the open sockets in turn, and resolves with the acknowledgement. */
  function deliver(type, payload, envelope_id = randomUUID()) {
    const open = [...sockets.clients];
    const envelope = { envelope_id, type, payload, accepts_response_payload: type === 'slash_commands' };
    open[turn++ % open.length].send(JSON.stringify(envelope));
    return new Promise((resolve) => acks.set(envelope_id, resolve));
  }

  return Object.assign(slack, {
    url: `http://127.0.0.1:${port}/api/`,
    newUser: () => newId('U'),
    open: () => sockets.clients.size,
    to: (id) => slack.messages.filter((message) => message.channel === id.replace(/^U/, 'D')),
    click(user, message, action_id, envelopeId) {
      const button = buttonsOf(message).find((each) => each.action_id === action_id);
      const payload = {
        type: 'block_actions',
        team: { id: team, domain: 'acme' },
        user: { id: user, username: user.toLowerCase(), team_id: team },
        container: {
          type: 'message',
          message_ts: message.ts,
          channel_id: message.channel,
          is_ephemeral: false,
        },
        actions: [{ ...button, block_id: 'b1', action_ts: '1700000001.000001' }],
      };
      return deliver('interactive', payload, envelopeId);
    },
    type(user, line) {
      const [command, ...words] = line.split(' ');
      const sender = { team_id: team, user_id: user, user_name: user.toLowerCase() };
      return deliver('slash_commands', { ...sender, command, text: words.join(' ') });
    },
    /** Slack asks for this every few hours. */
    refresh() {
      for (const socket of sockets.clients) socket.send('{"type":"disconnect","reason":"refresh_requested"}');
    },
    drop() {
      for (const socket of sockets.clients) socket.terminate();
    },
    close() {
      slack.drop();
      server.close();
      server.closeAllConnections();
    },
  });
}

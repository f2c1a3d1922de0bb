import { json } from 'node:stream/consumers';
import { describe, expect, it, vi } from 'vitest';
import { listen } from '@/tests/db/sdk/support/loopback';
import { chat, chatWithAnthropic } from './chat';

const KEY = 'house-key-1234';

/** A provider that gives these `[status, body, headers]` in turn, and repeats the last. */
async function provider(...replies) {
  const calls = [];
  const { url } = await listen(async (request, response) => {
    calls.push({ path: request.url, headers: request.headers, body: await json(request) });
    const [status, body, headers] = replies.length > 1 ? replies.shift() : replies[0];
    response.writeHead(status, headers).end(JSON.stringify(body));
  });
  return { calls, endpoint: { chosenBy: 'server', url, key: KEY } };
}

const request = { model: 'm', messages: [{ role: 'user', content: 'Hello?' }], timeoutSeconds: 30 };
const completion = (message, finish_reason = 'stop') => [200, { choices: [{ message, finish_reason }] }];
const message = (text, stop_reason = 'end_turn') => [200, { content: [{ type: 'text', text }], stop_reason }];

describe.each([
  ['OpenAI', chat, completion({ content: 'Hi.' })],
  ['Anthropic', chatWithAnthropic, message('Hi.')],
])('%s', (_name, ask, fine) => {
  it('is asked again after 429 and 529', async () => {
    const soon = { 'retry-after': '0.01' };
    const { endpoint, calls } = await provider([429, {}, soon], [529, {}, soon], fine);
    expect([await ask(endpoint, request), calls.length]).toEqual(['Hi.', 3]);
  });

  it('is not asked again before Retry-After, and its error is told', async () => {
    const { endpoint, calls } = await provider([
      429,
      { error: { message: 'Out of quota.' } },
      { 'retry-after': '50' },
    ]);
    await expect(ask(endpoint, request)).rejects.toThrow('it answered HTTP 429 (Out of quota)');
    expect(calls).toHaveLength(1);
  });

  it('cannot put the key into an error', async () => {
    const { endpoint } = await provider([401, { error: { message: `Wrong key ${KEY} or hou*****1234` } }]);
    await expect(ask(endpoint, request)).rejects.toThrow('it answered HTTP 401 (Wrong key *** or ***)');
  });

  it('is given up on when it is silent', async () => {
    const { url } = await listen(() => undefined);
    await expect(ask({ chosenBy: 'server', url }, { ...request, timeoutSeconds: 0.2 })).rejects.toThrow(
      'took over 0.2 s',
    );
  });

  it("gets nothing of the server's environment at a tenant's address", async () => {
    const { endpoint, calls } = await provider(fine);
    const own = { chosenBy: 'tenant', url: endpoint.url };
    vi.stubEnv('DOORWARD_ALLOW_PRIVATE', '');
    await expect(ask(own, request)).rejects.toThrow('private network');
    vi.stubEnv('DOORWARD_ALLOW_PRIVATE', '127.0.0.1');
    for (const name of ['OPENAI_API_KEY', 'OPENAI_ORG_ID', 'ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'])
      vi.stubEnv(name, KEY);
    for (const name of ['OPENAI_CUSTOM_HEADERS', 'ANTHROPIC_CUSTOM_HEADERS'])
      vi.stubEnv(name, `x-gateway: ${KEY}`);
    expect(await ask(own, request)).toBe('Hi.');
    expect(JSON.stringify(calls)).not.toContain(KEY);
  });
});

it.each([
  [chat, completion({ content: 'First you' }, 'length'), 'cut off'],
  [chat, completion({ content: '<think>Let me see' }), 'cut off'],
  [chat, completion({ content: null, refusal: 'No.' }), 'refused'],
  [chat, completion({ content: '' }, 'content_filter'), 'content filter'],
  [chatWithAnthropic, message('First you', 'max_tokens'), 'cut off'],
  [chatWithAnthropic, message('', 'refusal'), 'refused'],
])('unfinished reply %# is named as such', async (ask, reply, words) => {
  await expect(ask((await provider(reply)).endpoint, request)).rejects.toThrow(words);
});

it.each([
  [
    [
      { type: 'thinking', thinking: [] },
      { type: 'text', text: 'H' },
      { type: 'text', text: 'i.' },
    ],
    'Hi.',
  ],
  ['<think>{"maybe": 1}</think>\n\nHi.', 'Hi.'],
  ['Let me see.\n</think>\nHi.', 'Hi.'],
  ['Close it with </think>.', 'Close it with </think>.'],
])('the content %j is read', async (content, text) => {
  expect(await chat((await provider(completion({ content }))).endpoint, request)).toBe(text);
});

it.each(['', '/chat/completions'])("an Azure address ending in '%s' keeps its query", async (end) => {
  const { endpoint, calls } = await provider(completion({ content: 'Hi.' }));
  await chat(
    { ...endpoint, url: `${endpoint.url}/openai/deployments/d${end}?api-version=2024-10-21` },
    request,
  );
  expect(calls).toMatchObject([
    { path: '/openai/deployments/d/chat/completions?api-version=2024-10-21', headers: { 'api-key': KEY } },
  ]);
});

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`;
const asText = (value) =>
  Array.isArray(value) ? value.map((part) => part.text ?? '').join('\n') : `${value ?? ''}`;

/** As much of Anthropic's Messages API as Claude Code needs. */
const messages = {
  idPrefix: 'toolu',
  isMainThread: (body) => body.tools?.length > 0,
  results: (body) =>
    body.messages
      .flatMap(({ content }) => (Array.isArray(content) ? content : []))
      .filter(({ type }) => type === 'tool_result')
      .map((block) => [block.tool_use_id, asText(block.content)]),
  events({ model }, call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = call
      ? [
          { type: 'tool_use', id: call.id, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ];
    return [
      {
        type: 'message_start',
        message: { id: newId('msg'), type: 'message', role: 'assistant', model, content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

function responseItem(call) {
  if (!call)
    return {
      type: 'message',
      id: newId('msg'),
      role: 'assistant',
      content: [{ type: 'output_text', text: 'Done.' }],
    };
  const { id: call_id, name, input } = call;
  return typeof input === 'string'
    ? { type: 'custom_tool_call', call_id, name, input }
    : { type: 'function_call', call_id, name, arguments: JSON.stringify(input) };
}

/** As much of OpenAI's Responses API as Codex needs. */
const responses = {
  idPrefix: 'call',
  isMainThread: () => true,
  results: (body) =>
    body.input
      .filter(({ type }) => type?.endsWith('_call_output'))
      .map((item) => [item.call_id, asText(item.output)]),
  events(_body, call) {
    const id = newId('resp');
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', output_index: 0, item: responseItem(call) },
      {
        type: 'response.completed',
        response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
      },
    ];
  },
};

/** As much of OpenAI's Chat Completions API as Copilot CLI and OpenCode need. */
const completions = {
  idPrefix: 'call',
  isMainThread: (body) => body.tools?.length > 0,
  results: (body) =>
    body.messages
      .filter(({ role }) => role === 'tool')
      .map((each) => [each.tool_call_id, asText(each.content)]),
  events({ model }, call) {
    const chunk = { id: newId('chatcmpl'), object: 'chat.completion.chunk', created: 1, model };
    const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const delta = call
      ? { tool_calls: [{ index: 0, id: call.id, type: 'function', function: called }] }
      : { content: 'Done.' };
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: null }] },
      {
        ...chunk,
        choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
      },
    ];
  },
  end: 'data: [DONE]\n\n',
};

/** As much of Google's API as Gemini CLI needs. It may give a call an id of its own, so results count by order. */
const generation = {
  idPrefix: 'call',
  isMainThread: (body) => body.tools?.length > 0,
  results: (body, ids) =>
    body.contents
      .flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []))
      .map(({ response }, index) => [ids[index], JSON.stringify(response)]),
  events(_body, call) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: 'Done.' };
    return [
      {
        candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
        usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
      },
    ];
  },
};

const APIS = {
  '/v1/messages': messages,
  '/v1/responses': responses,
  '/v1/chat/completions': completions,
  '/v1beta/models/MODEL:streamGenerateContent': generation,
};

/** A model on loopback that asks for `calls` one at a time, and then ends its turn. */
export async function startScriptedModel(calls) {
  const ids = [];
  const results = new Map();
  let conversation = '';

  const server = createServer(async (request, reply) => {
    const api = request.method === 'POST' && APIS[request.url.split('?')[0].replace(/[^/]+:/, 'MODEL:')];
    if (!api) return reply.writeHead(404).end();
    const body = await json(request);
    let call = null;
    if (api.isMainThread(body)) {
      conversation = JSON.stringify(body.messages ?? body.input ?? body.contents);
      for (const [id, text] of api.results(body, ids)) results.set(id, text);
      const next = calls.findIndex((_, index) => !results.has(ids[index]));
      if (next >= 0) ids[next] ??= newId(api.idPrefix);
      call = calls[next] && { ...calls[next], id: ids[next] };
    }
    reply.writeHead(200, { 'content-type': 'text/event-stream' });
    reply.end(
      api
        .events(body, call)
        .map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
        .join('') + (api.end ?? ''),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** What the client told the model of each call, in order. */
    results: () => ids.map((id) => results.get(id)),
    /** All that the model was last shown. */
    conversation: () => conversation,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

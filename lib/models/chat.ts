import { z } from 'zod';
import { isRecord } from '@/lib/core/json';
import { callModel, type Endpoint, ModelError, type Patience } from './endpoint';

/** It sets no temperature and no length: reasoning models refuse the one, and spend the other on thinking. */
export interface ChatRequest extends Patience {
  model: string;
  /** Mask them first: they are sent as they are. */
  messages: { role: 'system' | 'user' | 'assistant'; content: string }[];
}

/** Anthropic insists on a limit, and thinking counts against it. */
const ANTHROPIC_MAX_TOKENS = 16_000;

/** The SDK's defaults are newer than many gateways in front of the API. */
const anthropicHeaders = (key: string) => ({
  'anthropic-version': '2023-06-01',
  'x-api-key': key,
  authorization: null,
});

const CUT_OFF = 'its reply was cut off at the length limit';
const REFUSED = 'it refused to answer';
const UNFINISHED = new Map([
  ['length', CUT_OFF],
  ['max_tokens', CUT_OFF],
  ['model_context_window_exceeded', CUT_OFF],
  ['refusal', REFUSED],
  ['content_filter', "the provider's content filter stopped its reply"],
  ['error', 'the provider failed partway through its reply'],
]);

// Compatible servers keep to the makers' types only loosely.
const contentSchema = z
  .union([z.string(), z.array(z.object({ type: z.string().optional(), text: z.string().optional() }))])
  .nullish();
const completionSchema = z.object({
  choices: z.array(
    z.object({
      finish_reason: z.string().nullish(),
      message: z.object({ content: contentSchema, refusal: z.string().nullish() }),
    }),
  ),
});
const messageSchema = z.object({ content: contentSchema, stop_reason: z.string().nullish() });

/** Open models think aloud first. Some chat templates supply the opening tag themselves. */
function afterThinking(text: string): string {
  const isThinking = /^\s*<think>/.test(text);
  const end = (isThinking ? /<\/think>/ : /^<\/think>$/m).exec(text);
  if (isThinking && !end) throw new ModelError(CUT_OFF);
  if (!end || (!isThinking && text.includes('<think>'))) return text;
  return text.slice(end.index + end[0].length).trimStart();
}

function wholeAnswer(content: z.infer<typeof contentSchema>, ending: string | null | undefined): string {
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
  const fault = parts.some(({ type }) => type === 'refusal') ? REFUSED : UNFINISHED.get(ending ?? '');
  if (fault) throw new ModelError(fault);
  const text = afterThinking(
    parts.map(({ type = 'text', text = '' }) => (type === 'text' ? text : '')).join(''),
  );
  if (!text.trim()) throw new ModelError('its reply holds no text');
  return text.toWellFormed();
}

/** Asks an OpenAI-compatible `/chat/completions`. Returns the whole answer, or throws `ModelError`. */
export async function chat(
  endpoint: Endpoint,
  { model, messages, ...patience }: ChatRequest,
): Promise<string> {
  const { OpenAI } = await import('openai');
  const reply = await callModel(endpoint, '/chat/completions', patience, (line, signal) => {
    // Azure's dated addresses take the key in a header of their own.
    const isAzure = 'api-version' in line.defaultQuery;
    const client = new OpenAI({ ...line, defaultHeaders: isAzure ? { 'api-key': line.apiKey } : {} });
    return client.chat.completions.create({ model, messages }, { signal });
  });
  const choice = completionSchema.safeParse(reply).data?.choices[0];
  return wholeAnswer(choice?.message.content, choice?.message.refusal ? 'refusal' : choice?.finish_reason);
}

/** The same, of Anthropic's Messages API. */
export async function chatWithAnthropic(
  endpoint: Endpoint,
  { model, messages: all, ...patience }: ChatRequest,
): Promise<string> {
  const { Anthropic } = await import('@anthropic-ai/sdk');
  const system = all.find(({ role }) => role === 'system')?.content;
  const messages = all.flatMap(({ role, content }) => (role === 'system' ? [] : [{ role, content }]));
  const reply = await callModel(endpoint, '/v1/messages', patience, (line, signal) =>
    new Anthropic({
      ...line,
      authToken: null,
      defaultHeaders: anthropicHeaders(line.apiKey),
    }).messages.create({ model, max_tokens: ANTHROPIC_MAX_TOKENS, system, messages }, { signal }),
  );
  const message = messageSchema.safeParse(reply).data;
  return wholeAnswer(message?.content, message?.stop_reason);
}

/** The one JSON object in a model's text, which may have a code fence or a remark around it. */
export function jsonIn(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
    if (isRecord(value)) return value;
  } catch {
    // Reported below, in words that do not quote the reply.
  }
  throw new ModelError('its reply is not one JSON object');
}

// Whatever a user or an agent wrote goes into rich text's plain runs, where Slack reads no markup, link or mention.
import type { Button, KnownBlock } from '@slack/web-api';
import { isRecord, type JsonObject } from '@/lib/core/json';
import { findOddities } from '@/lib/core/oddities';
import { forSlack } from '../webhook';
import { endingOf, headlineFor, type NotifiedRequest } from '../wording';

/** Well within what Slack takes, and what a phone shows. */
const MOST_CHARACTERS = 2800;
/** A line may become a block, of which Slack takes 50. */
const MOST_LINES = 45;

export interface SlackMessage {
  /** For the lock screen, so it quotes nothing. */
  text: string;
  blocks: KnownBlock[];
}

/** What a person must see to decide. */
export interface Hold {
  digest: string;
  /** Masked. It is all that the digest covers. */
  action: JsonObject;
  /** What it would do, and what would be lost. */
  notes: string[];
  quorum: number;
  /** Approving it takes more than a click. */
  needsAnswer: boolean;
}

/** Spells out invisible and look-alike characters, as the console does. */
function revealed(text: string, prose: boolean): string {
  let shown = '';
  let at = 0;
  for (const { start, end, type, label } of findOddities(text, prose)) {
    if (start < at) continue;
    shown += `${text.slice(at, type === 'lookalike' ? end : start)}⟦${label}⟧`;
    at = end;
  }
  return shown + text.slice(at);
}

const line = (text: string, style?: { bold: true }) => ({
  type: 'rich_text_section' as const,
  elements: [{ type: 'text' as const, text: revealed(text, true), style }],
});

/** A tool's arguments are shown one by one, so that a command reads as it would run, with no escapes. */
function fieldsOf({ kind, input, ...action }: JsonObject): [string, string][] {
  const inputs = isRecord(input) ? Object.entries(input).map(([key, value]) => [`input.${key}`, value]) : [];
  const own = Object.entries(isRecord(input) ? action : { ...action, input }).filter(
    ([, value]) => value != null,
  );
  return [...own, ...inputs].map(([key, value]) => [
    String(key),
    typeof value === 'string' && value.trim() ? value : JSON.stringify(value, null, 2),
  ]);
}

function wholeAction({ action, notes }: Hold) {
  const fields = fieldsOf(action);
  const isShort = (text: string) => text.length <= MOST_CHARACTERS && text.split('\n').length <= MOST_LINES;
  const all = [...notes, ...fields.flat()].join('\n');
  if (!isShort(all) || !isShort(revealed(all, false))) return undefined;
  return [
    ...notes.filter(Boolean).map((note) => line(note)),
    ...fields.flatMap(([key, value]) => [
      line(key, { bold: true }),
      {
        type: 'rich_text_preformatted' as const,
        elements: [{ type: 'text' as const, text: revealed(value, action.kind !== 'tool_call') }],
      },
    ]),
  ];
}

const button = (text: string, rest: Partial<Button>): Button => ({
  type: 'button',
  text: { type: 'plain_text', text },
  ...rest,
});

type Body = NonNullable<ReturnType<typeof wholeAction>>;

function message(
  request: NotifiedRequest,
  headline: string,
  body: Body,
  buttons: Button[] = [],
): SlackMessage {
  return {
    text: forSlack(`${headline}. ${request.sentence}`),
    blocks: [
      ...[line(headline, { bold: true }), ...body].map(
        (part): KnownBlock => ({ type: 'rich_text', elements: [part] }),
      ),
      { type: 'actions', elements: [...buttons, button('Open', { action_id: 'open', url: request.url })] },
    ],
  };
}

/** Buttons come only with the whole action, and each carries the digest of what stands above it. */
export function holdMessage(request: NotifiedRequest, hold: Hold): SlackMessage {
  const headline = headlineFor('request.held', request);
  const action = wholeAction(hold);
  if (!action)
    return message(request, headline, [
      line(`${request.sentence} It is too long to show here: open it to decide.`),
    ]);
  if (hold.needsAnswer) return message(request, headline, [...action, line('Open it to answer.')]);
  const names = request.voters.map(({ name }) => name).join(', ') || 'nobody yet';
  const progress = hold.quorum > 1 ? [line(`It needs ${hold.quorum} approvals. Approved by ${names}.`)] : [];
  const value = `${request.id} ${hold.digest}`;
  return message(
    request,
    headline,
    [...action, ...progress],
    [
      button('Approve', { action_id: 'approve', value, style: 'primary' }),
      button('Deny', { action_id: 'deny', value, style: 'danger' }),
    ],
  );
}

/** It leaves the action out, so that erasing a request has nothing to find in Slack. */
export const endedMessage = (request: NotifiedRequest): SlackMessage =>
  message(request, endingOf(request), [line(request.sentence)]);

import { createHmac, randomBytes } from 'node:crypto';
import { type Delivery, type MachineEvent, WEBHOOK_EVENTS, type Webhook } from '@/lib/wire/notifications';
import { type Attempt, post } from './post';
import { changeSentence, headlineFor, type NotifiedChange, type NotifiedRequest } from './wording';

const SECRET_PREFIX = 'whsec_';

export const newWebhookSecret = (): string => `${SECRET_PREFIX}${randomBytes(32).toString('base64')}`;

export interface NotifiedMachine {
  agent: { id: string; name: string };
  client: string;
  machine: string;
  version: string | null;
  url: string;
}

const MACHINE_NEWS: Record<MachineEvent, string> = {
  'machine.silent': 'has fallen silent',
  'machine.behind': 'runs an older Doorward',
  'machine.removed': 'had its hooks removed',
};
const isOfMachine = (event: string): event is MachineEvent => event in MACHINE_NEWS;

interface Occurrence {
  event: Delivery['event'];
  at: Date;
  tenantId: string;
  subject?: NotifiedRequest;
  machine?: NotifiedMachine;
  change?: NotifiedChange;
}

/** Slack reads `<…>` as a link or a mention, such as `<!channel>`. */
export const forSlack = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function slackText({ event: name, subject, machine, change }: Occurrence): string {
  if (change) return forSlack(changeSentence(change));
  if (isOfMachine(name)) {
    if (!machine) return `A machine ${MACHINE_NEWS[name]}.`;
    const place = [machine.client, machine.machine].filter(Boolean).join(' on ');
    return `*${forSlack(`${machine.agent.name} ${MACHINE_NEWS[name]}`)}*\n${forSlack(place)}\n<${machine.url}|Open the agent>`;
  }
  const event = WEBHOOK_EVENTS.find((each) => each === name);
  if (!event || !subject) return 'Doorward can post here.';
  return `*${forSlack(headlineFor(event, subject))}*\n${forSlack(subject.sentence)}\n<${subject.url}|Open the request>`;
}

export function webhookBodyFor(format: Webhook['format'], occurrence: Occurrence): string {
  if (format === 'slack') return JSON.stringify({ text: slackText(occurrence), unfurl_links: false });
  const { event, at, tenantId, subject, machine, change } = occurrence;
  return JSON.stringify({
    type: event,
    timestamp: at.toISOString(),
    data: {
      tenant_id: tenantId,
      ...subject,
      ...machine,
      ...change,
      sentence: change ? changeSentence(change) : subject?.sentence,
    },
  });
}

/** Signed as Standard Webhooks has it. A retry keeps its id and gets a new timestamp. */
export function sendWebhook({
  url,
  secret,
  id,
  body,
}: Record<'url' | 'secret' | 'id' | 'body', string>): Promise<Attempt> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
  return post(url, headers, body);
}

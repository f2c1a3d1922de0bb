import type { Status } from '@/lib/core/vocabulary';
import { BUILT_IN_RULES } from '@/lib/policy/catalogue';
import type { Finding } from '@/lib/wire/finding';
import type { ChangeEventName, WebhookEvent } from '@/lib/wire/notifications';
import type { Kind } from '@/lib/wire/proposal';
import { traitsOf } from '@/lib/wire/proposal';
import type { PlannedPush } from './plan';
import type { PushMessage } from './push';

/** A request as a notification knows it: nothing here was written by the agent. */
export interface NotifiedRequest {
  id: string;
  kind: Kind;
  status: Status;
  agent: { id: string; name: string };
  sentence: string;
  rule_ids: string[];
  voters: { name: string; verdict: 'approve' | 'deny' }[];
  expires_at: string | null;
  url: string;
}

/** Their sentences are constants. */
const FIXED_CATEGORIES = ['agent', 'identity'];
/** With it, the longest message fits a push's 4 KB in any script. */
const LONGEST_SENTENCE = 300;

type TenantRule = { id: string; sentence?: string };

function fixedSentence(
  { rule_id, category, source, sentence }: Finding,
  rules: TenantRule[],
): string | undefined {
  const own = source === 'tenant' ? rules.find(({ id }) => id === rule_id) : undefined;
  if (own) return own.sentence && !own.sentence.includes('{') ? own.sentence : `Matches the rule ${own.id}`;
  // A local rule's words come from the agent's machine.
  const builtIn = BUILT_IN_RULES.find(({ id }) => id === rule_id)?.sentence;
  return builtIn ?? (!source && FIXED_CATEGORIES.includes(category) ? sentence : undefined);
}

/**
 * The sentence for a lock screen or a channel. A finding's own sentence may quote a path, an argument or an
 * answer, so this takes its rule's general one, and otherwise says only what kind of request it is.
 */
export function safeSentence(kind: Kind, findings: Finding[], rules: TenantRule[]): string {
  const sentences = findings.flatMap((finding) =>
    finding.decision === 'ALLOW' ? [] : (fixedSentence(finding, rules) ?? []),
  );
  const [sentence = traitsOf(kind).notice] = sentences;
  if (sentence.length > LONGEST_SENTENCE) return `${sentence.slice(0, LONGEST_SENTENCE).toWellFormed()}…`;
  return /[.!?]$/.test(sentence) ? sentence : `${sentence}.`;
}

export function headlineFor(event: WebhookEvent, { agent, voters }: NotifiedRequest): string {
  const by = (verdict: string) => {
    const names = voters.flatMap((voter) => (voter.verdict === verdict ? voter.name : []));
    return names.slice(0, 2).join(' and ') + (names.length > 2 ? ' and others' : '');
  };
  const headlines: Record<WebhookEvent, string> = {
    'request.held': `${agent.name} is waiting`,
    'request.escalated': `${agent.name} is still waiting`,
    'request.approved': `${agent.name}: approved by ${by('approve')}`,
    'request.denied': `${agent.name}: denied by ${by('deny')}`,
    'request.expired': `${agent.name}: the request expired`,
    'request.withdrawn': `${agent.name} withdrew its request`,
    'request.blocked': `${agent.name} was blocked`,
  };
  return headlines[event];
}

/** A ledger entry about the policy, a mode, a key or a member, with the names behind its ids. */
export interface NotifiedChange {
  event: ChangeEventName;
  seq: number;
  actor: { id: string; name: string };
  /** Of the agent, key or member. */
  name?: string;
  version?: number;
  mode?: string;
  paused?: boolean;
  scopes?: string[];
  role?: string;
}

export function changeSentence(change: NotifiedChange): string {
  const { event, actor, name, version, mode, paused, scopes = [], role } = change;
  const deeds: Record<ChangeEventName, string> = {
    'policy.published': `published version ${version} of the policy`,
    'agent.changed': `set the agent ${name} to ${mode}${paused ? ', paused' : ''}`,
    'tenant.paused': 'paused all agents',
    'tenant.resumed': 'resumed all agents',
    'key.created': `made the key ${name} (${scopes.join(', ')})`,
    'key.narrowed': `narrowed the key ${name} (${scopes.join(', ')})`,
    'key.revoked': `revoked the key ${name}`,
    'member.added': `added ${name ?? 'a member'} as ${role}`,
    'member.changed': `changed the role or groups of ${name ?? 'a member'} (now ${role})`,
    'member.removed': `removed ${name ?? 'a member'}`,
  };
  return `${actor.name} ${deeds[event]}.`;
}

export function endingOf(subject: NotifiedRequest): string {
  const { status, agent } = subject;
  if (status === 'held' || status === 'allowed' || status === 'returned')
    return `${agent.name} no longer waits for you`;
  return headlineFor(`request.${status === 'redeemed' ? 'approved' : status}`, subject);
}

const waiting = (count: number) => (count === 1 ? '1 request is waiting' : `${count} requests are waiting`);

export function pushMessageFor(
  { type, tag, count }: PlannedPush & { count: number },
  subject: NotifiedRequest,
  tenantId: string,
): PushMessage {
  const { id, agent, sentence } = subject;
  const at = (url: string) => ({ url, tag, count });
  const one = { ...at(`/requests/${id}`), body: sentence };
  const queue = at(`/queue?tenant=${tenantId}`);
  const many = { ...queue, renotify: true };
  switch (type) {
    case 'held':
      return { ...one, title: headlineFor('request.held', subject), renotify: true };
    case 'reminder':
      return { ...one, title: `${agent.name}'s request expires soon`, renotify: true };
    case 'ended':
      return { ...one, title: endingOf(subject) };
    case 'group':
      return { ...many, title: waiting(count), body: `The latest, from ${agent.name}: ${sentence}` };
    case 'group-reminder':
      return { ...many, title: waiting(count), body: 'Some of them expire soon.' };
    case 'paused':
      return {
        ...many,
        title: `${agent.name} is paused`,
        body: 'What paused agents propose waits in the queue.',
      };
    case 'group-ended':
      return {
        ...queue,
        title: 'Those requests no longer wait for you',
        body: count > 0 ? `${waiting(count)}.` : 'Nothing is waiting.',
      };
  }
}

import { messageOf } from '@/lib/core/errors';
import { type Answer, PHASES, type Phase, type Scope } from '../agents/client';
import { CLIENTS, CODING_CLIENTS, HOOK_TIMEOUT_SECONDS, waitWithin } from '../agents/clients';
import { oneOf, parseCommand, wholeNumber } from '../args';
import { serverUrl } from '../connection';
import { printable } from '../terminal';
import type { Caller } from './caller';
import { isLeftToAnotherCopy } from './copies';
import { eventFrom, type HookEvent, parseEvent } from './event';
import { refusalAfter } from './failure';
import { openNotes } from './notes';
import { post } from './post';
import { pre } from './pre';
import { type Setting, settingFor } from './setting';
import { helperBegan } from './start-helper';

function readOptions(args: string[], { env }: Caller) {
  const flags = {
    client: { type: 'string', default: 'claude' },
    wait: { type: 'string' },
    project: { type: 'boolean' },
    managed: { type: 'boolean' },
    url: { type: 'string' },
  } as const;
  const { values, positionals } = parseCommand(args, flags, ['PHASE']);
  const scope: Scope = values.managed ? 'managed' : values.project ? 'project' : 'user';
  // A wait past the client's own limit would let the call run.
  const wait = (!values.managed && env.DOORWARD_HOOK_WAIT) || values.wait;
  const began = helperBegan(env);
  const spentMs = began ? Math.max(0, Date.now() - began) : 0;
  return {
    scope,
    managed: values.managed ? { url: values.url && serverUrl(values.url) } : undefined,
    phase: oneOf('PHASE', positionals[0], PHASES),
    client: oneOf('--client', values.client, CLIENTS),
    waitSeconds: (wait ? wholeNumber('--wait', wait) : waitWithin(HOOK_TIMEOUT_SECONDS)) - spentMs / 1000,
  };
}

async function handle(phase: Phase, setting: Setting, waitSeconds: number): Promise<Answer> {
  if (phase === 'pre') return pre(setting, waitSeconds);
  if (phase === 'post') return post(setting);
  if (phase === 'stop') return (await import('./stop')).stop(setting);
  return (await import('./prompt')).prompt(setting);
}

/** A failure refuses the call where anything is enforced, and elsewhere only tells the person. */
async function afterFailure(
  caller: Caller,
  { phase, client, managed }: ReturnType<typeof readOptions>,
  event: HookEvent | undefined,
  error: unknown,
  notices: string[],
): Promise<Answer> {
  if (phase === 'pre') {
    const setting = await settingFor(caller, event ?? eventFrom(caller, client, {}), [], managed).catch(
      () => undefined,
    );
    const refusal = await refusalAfter(error, setting);
    if (refusal) return refusal;
  }
  const cause = messageOf(error);
  if (!event || openNotes(caller.env, event).firstTime(cause))
    notices.push(`Doorward's ${phase} hook failed: ${cause}`);
  return {};
}

/** One call of the hook, from its arguments to its exit code. */
export async function runHook(args: string[], caller: Caller): Promise<number> {
  let options: ReturnType<typeof readOptions>;
  try {
    options = readOptions(args, caller);
  } catch (error) {
    caller.log(`doorward hook: ${messageOf(error)}`);
    return 2;
  }
  const { phase, client, scope, managed, waitSeconds } = options;
  const notices: string[] = [];
  let event: HookEvent | undefined;

  const answering = caller.readInput().then(async (text): Promise<Answer> => {
    event = parseEvent(caller, client, text);
    const setting = await settingFor(caller, event, notices, managed);
    return isLeftToAnotherCopy(setting, scope) ? {} : handle(phase, setting, waitSeconds);
  });
  const answer = await Promise.race([answering, caller.crash ?? answering]).catch((error) =>
    afterFailure(caller, options, event, error, notices),
  );

  for (const notice of notices) caller.log(notice);
  const notice = notices.length > 0 ? printable(notices.join('\n')) : undefined;
  const replyOf = (name: typeof client) =>
    CODING_CLIENTS[name].reply(phase, answer, notice, event?.payload ?? {});
  const own = replyOf(event?.client ?? client);
  // A client that borrows the hook may look for either client's refusal.
  const reply = answer.refusal && event && event.client !== client ? { ...replyOf(client), ...own } : own;
  if (reply) await caller.reply(`${JSON.stringify(reply)}\n`);
  return 0;
}

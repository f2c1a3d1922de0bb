import { messageOf } from '@/lib/core/errors';
import { type Answer, PHASES, type Phase } from '../agents/client';
import { CLIENTS, type Client, CODING_CLIENTS, HOOK_TIMEOUT_SECONDS, waitWithin } from '../agents/clients';
import { oneOf, parseCommand, wholeNumber } from '../args';
import { printable } from '../terminal';
import type { Caller } from './caller';
import { eventFrom, type HookEvent, parseEvent } from './event';
import { refusalAfter } from './failure';
import { openNotes } from './notes';
import { post } from './post';
import { pre } from './pre';
import { type Setting, settingFor } from './setting';

function readOptions(args: string[], { env }: Caller) {
  const flags = { client: { type: 'string', default: 'claude' }, wait: { type: 'string' } } as const;
  const { values, positionals } = parseCommand(args, flags, ['PHASE']);
  const wait = env.DOORWARD_HOOK_WAIT || values.wait;
  return {
    phase: oneOf('PHASE', positionals[0], PHASES),
    client: oneOf('--client', values.client, CLIENTS),
    waitSeconds: wait ? wholeNumber('--wait', wait) : waitWithin(HOOK_TIMEOUT_SECONDS),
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
  { phase, client }: { phase: Phase; client: Client },
  event: HookEvent | undefined,
  error: unknown,
  notices: string[],
) {
  if (phase === 'pre') {
    const setting = await settingFor(caller, event ?? eventFrom(caller, client, {}), []).catch(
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
  const { phase, client, waitSeconds } = options;
  const notices: string[] = [];
  let event: HookEvent | undefined;

  const answering = caller.readInput().then(async (text) => {
    event = parseEvent(caller, client, text);
    return handle(phase, await settingFor(caller, event, notices), waitSeconds);
  });
  const answer = await Promise.race([answering, caller.crash ?? answering]).catch((error) =>
    afterFailure(caller, options, event, error, notices),
  );

  for (const notice of notices) caller.log(notice);
  const notice = notices.length > 0 ? printable(notices.join('\n')) : undefined;
  const reply = CODING_CLIENTS[client].reply(phase, answer, notice, event?.payload ?? {});
  if (reply) await caller.reply(`${JSON.stringify(reply)}\n`);
  return 0;
}

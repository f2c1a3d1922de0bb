import type { GateRequest } from '@/lib/wire/request';
import { CODING_CLIENTS } from '../agents/clients';
import type { Connection } from '../credentials';
import { callForRequest, isGatewayError } from './gateway';
import { report } from './post';
import type { Setting } from './setting';

const NOTES_BYTES = 1 << 16;

export const asksItsUser = ({ event, caller }: Setting): boolean =>
  CODING_CLIENTS[event.client].asksItsUser?.(event.payload, caller.env) === true;

/** Leaves a hold to the client's own prompt, if its route and the client's mode allow that. Else it stays held. */
export async function handOver(setting: Setting & { connection: Connection }, held: GateRequest) {
  if (!held.routing?.terminal || !asksItsUser(setting)) return held;
  const path = `/v1/requests/${held.id}/hand-over`;
  return callForRequest(setting.connection, 'POST', path, { body: {} }).catch((error) => {
    if (isGatewayError(error)) return held;
    throw error;
  });
}

/** No hook hears of a "no" at the prompt. It shows only in that the turn has ended without the call's outcome. */
export async function reportDeclined(setting: Setting): Promise<void> {
  const declined = setting.session.calls(NOTES_BYTES).filter((call) => call.handed_over && !call.outcome);
  const outcome = { ok: false, ran: false, summary: 'The turn ended without it.' };
  for (const call of declined) {
    setting.session.note({ call: call.call, outcome });
    await report(setting, call, outcome);
  }
}

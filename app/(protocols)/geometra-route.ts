import { z } from 'zod';
import { corsHeaders, KEY_HEADER, MAX_ACTION_BYTES } from '@/lib/frames/http';
import type { Dialect, Endpoint } from '@/lib/http/endpoint';
import { json } from '@/lib/http/replies';
import { preflight, route } from '@/lib/http/route';
import { maskText } from '@/lib/masking';
import { listSetting } from '@/lib/runtime/settings';

const GEOMETRA_STATUSES: Record<string, number> = {
  unknown_key: 403,
  revoked_key: 403,
  wrong_method: 404,
  too_large: 400,
};

const dialect: Dialect = {
  keyHeader: KEY_HEADER,
  renderProblem: ({ code, status, message }) =>
    json({ error: maskText(message) }, GEOMETRA_STATUSES[code] ?? status),
  decorate({ headers }, request) {
    const origin = request.headers.get('origin') ?? '';
    headers.append('vary', 'origin');
    if (!listSetting('DOORWARD_CORS_ORIGINS').some((listed) => listed.replace(/\/$/, '') === origin)) return;
    for (const [name, value] of Object.entries(corsHeaders(origin))) headers.set(name, value);
  },
};
/** What agents and approvers send is small. An app's frames and reports have the server's usual limit. */
export const smallBodies: Dialect = { ...dialect, maxBodyBytes: MAX_ACTION_BYTES };

/** Geometra's replies all name the key's tenant. */
const inDialect = <E extends Endpoint>(plain: E): E => ({
  dialect,
  ...plain,
  reply: plain.reply instanceof z.ZodObject ? plain.reply.extend({ tenant: z.string() }) : plain.reply,
  handle: async (call) => ({ tenant: call.actor?.tenantId, ...((await plain.handle(call)) as object) }),
});

export const geometraRoute = <E extends [Endpoint, ...Endpoint[]]>(...endpoints: E) =>
  route(...endpoints.map(inDialect<E[number]>), preflight(endpoints[0].path, dialect));

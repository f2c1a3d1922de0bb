import { createHttp, type Http } from '@/lib/client/sdk/http';
import type { KeyScope } from '@/lib/core/vocabulary';
import { setting } from '@/lib/runtime/settings';
import type { Me, NewKey } from '@/lib/wire/access';
import type { GateRequest } from '@/lib/wire/request';
import { parseCommand } from '../args';
import { connectionFlags, findConnection } from '../connection';
import { oneLine, print } from '../terminal';
import { SAMPLE_FRAME, SAMPLES } from './demo-samples';
import { asOwner } from './owner-channel';

const TENANT_NAME = 'Demo';

/** With an instance admin's key, over HTTP. Without one, as the owner of the server on this machine. */
async function newTenant(url: string, tokens: (string | undefined)[]): Promise<{ admin_token: string }> {
  await createHttp({ url }).json('GET', '/health');
  for (const token of tokens.filter(Boolean)) {
    const http = createHttp({ url, token });
    const me = await http.json<Me>('GET', '/v1/me');
    if (me.instance_admin) return http.json('POST', '/v1/tenants', { body: { name: TENANT_NAME } });
  }
  return asOwner('tenant', { name: TENANT_NAME });
}

export async function run(args: string[]): Promise<number> {
  const { url, token } = findConnection(parseCommand(args, connectionFlags).values);
  const { admin_token } = await newTenant(url, [token, setting('DOORWARD_ADMIN_TOKEN')]);
  const admin = createHttp({ url, token: admin_token });
  const keyFor = async (name: string, scope: KeyScope): Promise<Http> => {
    const key = await admin.json<NewKey>('POST', '/v1/keys', { body: { name, scopes: [scope] } });
    return createHttp({ url, token: key.token });
  };

  await (await keyFor('shop', 'publish')).json('POST', '/frame', { body: SAMPLE_FRAME });
  for (const [name, proposals] of Object.entries(SAMPLES)) {
    const agent = await keyFor(name, 'request');
    for (const body of proposals) {
      const { status, kind, sentence } = await agent.json<GateRequest>('POST', '/v1/requests', { body });
      print(`${status.padEnd(8)} ${kind.padEnd(13)} ${oneLine(sentence)}`);
    }
  }
  print(
    `\nNothing was run. Open ${url}/queue and switch to the tenant "${TENANT_NAME}" to decide what is held.`,
  );
  print(`That tenant's admin key: ${admin_token}`);
  return 0;
}

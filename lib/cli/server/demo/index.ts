import { createHttp, type Http } from '@/lib/client/sdk/http';
import { setting } from '@/lib/runtime/settings';
import type { Me } from '@/lib/wire/access';
import { parseCommand } from '../../args';
import { connectionFlags, findConnection } from '../../connection';
import { oneLine, print } from '../../terminal';
import { asOwner } from '../owner-channel';
import { playFortnight } from './fortnight';
import { AGENTS, SAMPLE_FRAME, TODAY } from './samples';
import { setStage } from './stage';

/** With none, the command acts as the owner of the server on this machine. */
async function instanceAdmin(url: string, tokens: (string | undefined)[]): Promise<Http | undefined> {
  await createHttp({ url }).json('GET', '/health');
  for (const token of tokens.filter(Boolean)) {
    const http = createHttp({ url, token });
    if ((await http.json<Me>('GET', '/v1/me')).instance_admin) return http;
  }
  return undefined;
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseCommand(args, { ...connectionFlags, remove: { type: 'boolean' } });
  const { url, token } = findConnection(values);
  const http = await instanceAdmin(url, [token, setting('DOORWARD_ADMIN_TOKEN')]);
  if (values.remove) {
    const { removed } = await (http?.json<{ removed: number }>('DELETE', '/v1/demo') ??
      asOwner('removeDemos', undefined));
    print(
      removed === 0
        ? 'There is no demo to remove.'
        : `Removed ${removed === 1 ? 'the demo' : `${removed} demos`}.`,
    );
    return 0;
  }

  const { admin_token } = await (http?.json<{ admin_token: string }>('POST', '/v1/demo') ??
    asOwner('demo', undefined));
  const stage = await setStage(url, admin_token);
  print('Making up two weeks of work…');
  await playFortnight(stage).finally(() => stage.setClock(null));
  await stage.app.json('POST', '/frame', { body: SAMPLE_FRAME });
  for (const agent of AGENTS) {
    for (const proposal of TODAY[agent]) {
      const { status, kind, sentence } = await stage.propose(agent, proposal);
      print(`${status.padEnd(8)} ${kind.padEnd(13)} ${oneLine(sentence)}`);
    }
  }
  print(`\nNothing was run. Open ${url}/queue and switch to the tenant "Demo" to decide what is held.`);
  print(`That tenant's admin key: ${admin_token}`);
  print('"doorward demo --remove" deletes it.');
  return 0;
}
